#include "checkpoint/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <span>

namespace banyan {

void SurveyedEntry::leave_out_as_too_large(const FileStatus& status) {
  kind = EntryKind::too_large;
  size = status.size;
  id = ObjectId::of(fmt::format("{} {}", status.inode, status.modified_ns));
}

std::shared_ptr<SurveyedDirectory> Survey::visit(const NodePtr& node, const std::string& prefix,
                                                 const std::shared_ptr<SurveyedDirectory>& earlier) {
  if (earlier && earlier->node == node && trust.contents && trust.shape && !earlier->provisional &&
      (trust.inclusion || !earlier->has_ignored)) {
    held_cost += earlier->cost;
    return earlier;
  }
  auto directory = std::make_shared<SurveyedDirectory>();
  directory->node = node;
  directory->entries.reserve(node->listing->entries.size());  // so that `unread` can point into it
  auto rest = earlier ? std::span(earlier->entries) : std::span<SurveyedEntry>();
  for (const NodePtr& child : node->listing->entries) {
    while (!rest.empty() && rest[0].node != child && rest[0].node->name < child->name) rest = rest.subspan(1);
    const SurveyedEntry* was = !rest.empty() && rest[0].node->name == child->name ? rest.data() : nullptr;
    SurveyedEntry& entry = directory->entries.emplace_back(SurveyedEntry{child, EntryKind::ignored});
    if (is_git_name(child->name)) continue;
    if (child->is_directory()) {
      visit_directory(entry, prefix + child->name, was);
    } else {
      visit_file(entry, prefix + child->name, was);
    }
  }
  return directory;
}

void Survey::visit_directory(SurveyedEntry& entry, const std::string& path, const SurveyedEntry* earlier) {
  const std::string prefix = path + '/';
  if (std::ranges::find(inner_roots, prefix) != inner_roots.end()) {
    entry.kind = EntryKind::other_root;
    return;
  }
  NodePtr node = entry.node;
  if (node->ignored) {
    const fs::path absolute = root.path / path;
    if (!included.leads_into(absolute.native()) && !repositories.tracks(prefix)) return;
    if (source.boundary.is_reserved(absolute)) return;
    node = list_ignored(prefix);
  }
  if (!node || !node->listing->complete) {
    entry.kind = EntryKind::unreadable;
    return;
  }
  entry.kind = EntryKind::directory;
  entry.mode = node->status.mode;
  entry.directory = visit(node, prefix, earlier != nullptr ? earlier->directory : nullptr);
}

void Survey::visit_file(SurveyedEntry& entry, const std::string& path, const SurveyedEntry* earlier) {
  const Node& node = *entry.node;
  if (node.ignored && !included.includes((root.path / path).native()) && !repositories.tracks(path)) return;
  if (node.status.size > source.limits.one_file) {
    entry.leave_out_as_too_large(node.status);
    return;
  }
  const bool was_held = earlier != nullptr && earlier->has_content();
  // The table makes a new node for each write that is reported, however soon it follows the last.
  const bool same_node = was_held && earlier->node == entry.node;
  bool held = same_node;
  if (same_node) {
    entry = *earlier;
  } else {
    entry.kind = node.is_file() ? EntryKind::file : EntryKind::link;
    entry.mode = node.is_file() ? node.status.mode : 0;
    entry.size = node.status.size;
    entry.stamp = stamp_of(node.status);
    const ObjectId* known = was_held && earlier->stamp == entry.stamp ? &earlier->id : stamps.find(entry.stamp);
    held = known != nullptr;
    if (held) entry.id = *known;
  }
  if (!same_node || !trust.shape) entry.counts = !spare_tracked || !repositories.tracks(path);
  if (held && (trust.contents || objects.has(entry.id))) {
    held_cost += entry.cost();
  } else {
    unread.push_back({&entry, path, was_held});
  }
}

// The table neither lists nor watches an ignored directory.
NodePtr Survey::list_ignored(const std::string& prefix) const {
  const Fd handle = try_open_beneath(root_handle, prefix, OpenAs::directory);
  if (!handle) return nullptr;
  auto listing = std::make_unique<Listing>();
  for (const DirectoryEntry& listed : list_entries(handle)) {
    const auto status = try_status(handle, listed.name);
    if (!status && errno != ENOENT) return nullptr;
    if (!status || status->type == FileType::special) continue;
    auto child = std::make_shared<Node>();
    child->name = listed.name;
    child->status = *status;
    child->ignored = true;
    listing->entries.push_back(std::move(child));
  }
  auto node = std::make_shared<Node>();
  node->status = status_of(handle);
  node->listing = std::move(listing);
  return node;
}

}  // namespace banyan
