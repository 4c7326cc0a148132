#include "checkpoint/survey.h"
#include "base/error.h"

#include <fmt/format.h>

#include <sys/stat.h>
#include <algorithm>
#include <cerrno>
#include <numeric>
#include <span>

namespace banyan {
namespace {

// Git holds a tracked file anyway, unless it is so large that LFS or the like is likely to.
constexpr std::uint64_t largest_spared_file = 50'000'000;

bool holds_work_tree(const Node& node) {
  return node.listing && (node.listing->has_git || std::ranges::any_of(node.listing->entries, [](const NodePtr& entry) {
                            return holds_work_tree(*entry);
                          }));
}

/// Null for what is missing, or neither a file, a link nor a directory.
NodePtr ignored_node(const Fd& directory, const std::string& name) {
  const auto status = try_status(directory, name);
  if (!status || status->type == FileType::special) return nullptr;
  auto node = std::make_shared<Node>();
  node->name = name;
  node->status = *status;
  node->ignored = true;
  return node;
}

bool lies_in(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) || path.find(fmt::format("/{}", folder)) != std::string_view::npos;
}

}  // namespace

SurveyCost SurveyedEntry::cost() const {
  // Even an empty file takes room.
  const std::uint64_t bytes = counts ? std::max<std::uint64_t>(size, 256) : 0;
  return ignored ? SurveyCost{0, bytes} : SurveyCost{bytes, 0};
}

void SurveyedEntry::leave_out_as_too_large(const FileStatus& status) {
  kind = EntryKind::too_large;
  mode = 0;
  size = status.size;
  id = ObjectId::of(fmt::format("{} {}", status.inode, status.modified_ns));
}

std::shared_ptr<SurveyedDirectory> Survey::visit(const NodePtr& node, const std::string& prefix, SurveyArea area,
                                                 const std::shared_ptr<SurveyedDirectory>& earlier) {
  if (earlier && earlier->node == node && earlier->area == area && trust.contents && trust.shape &&
      !earlier->provisional && (trust.inclusion || !earlier->asked_git)) {
    held_cost += earlier->cost;
    return earlier;
  }
  auto directory = std::make_shared<SurveyedDirectory>();
  directory->node = node;
  directory->area = area;
  std::vector<NodePtr> children = node->listing->entries;
  const bool has_git = rules != nullptr && node->listing->has_git;
  // The table has no node for it, and so none that tells when it changes.
  if (NodePtr entry =
          has_git ? ignored_node(try_open_beneath(top_handle, prefix, OpenAs::directory), ".git") : nullptr) {
    const auto place = std::ranges::lower_bound(children, entry->name, {}, &Node::name);
    children.insert(place, std::move(entry));
  }
  const bool bare = !has_git && is_bare_repository(*node, prefix);
  if (has_git || bare) directory->repositories.push_back(prefix);
  directory->provisional = has_git;
  directory->asked_git = bare || area == SurveyArea::partly_tracked;

  directory->entries.reserve(children.size());  // so that `unread` can point into it
  auto rest = earlier ? std::span(earlier->entries) : std::span<SurveyedEntry>();
  for (const NodePtr& child : children) {
    while (!rest.empty() && rest[0].node != child && rest[0].node->name < child->name) rest = rest.subspan(1);
    const SurveyedEntry* was = !rest.empty() && rest[0].node->name == child->name ? rest.data() : nullptr;
    SurveyedEntry& entry = directory->entries.emplace_back(SurveyedEntry{child, EntryKind::ignored});
    const bool named_git = is_git_name(child->name);
    directory->asked_git |= child->ignored && !named_git;
    if (named_git && (!has_git || child->name != ".git")) continue;
    if ((named_git && child->is_directory()) || (bare && !holds_work_tree(*child))) {
      entry.kind = EntryKind::git_directory;
    } else if (child->is_directory()) {
      visit_directory(entry, prefix + child->name, area, was);
      // What is in it has a table of its own, or none.
      directory->provisional |= child->ignored && entry.kind != EntryKind::ignored;
    } else {
      visit_file(entry, prefix + child->name, area, was);
    }
  }
  return directory;
}

void Survey::visit_directory(SurveyedEntry& entry, const std::string& path, SurveyArea area,
                             const SurveyedEntry* earlier) {
  const std::string prefix = path + '/';
  NodePtr node = entry.node;
  if (rules == nullptr) {
    if (node->ignored) return;
  } else if (std::ranges::find(rules->inner_roots, prefix) != rules->inner_roots.end()) {
    entry.kind = EntryKind::other_root;
    return;
  } else if (node->ignored || area != SurveyArea::work) {
    const fs::path absolute = top / path;
    if (node->ignored && source.boundary.is_reserved(absolute)) return;
    const bool has_tracked = area != SurveyArea::ignored && rules->repositories.tracks(prefix);
    entry.ignored = !has_tracked;
    // Telling takes a dozen system calls.
    const bool is_as_it_was = node->listing && earlier != nullptr && earlier->node == node && earlier->directory &&
                              earlier->directory->area != SurveyArea::rebuildable && trust.shape;
    // A project that keeps sources there does not use the folder only for its output.
    const bool has_sources = has_tracked && (node->name == "build" || node->name == "dist");
    if (area == SurveyArea::rebuildable || (!is_as_it_was && !has_sources && rules->rebuildable.includes(absolute))) {
      if (!has_tracked && !rules->included.leads_into(absolute.native())) return;
      area = SurveyArea::rebuildable;
      node = list_rebuildable(prefix);
    } else {
      area = has_tracked ? SurveyArea::partly_tracked : SurveyArea::ignored;
      try {
        if (!node->listing) node = tables.of_all_files(source.boundary, absolute, is_unlisted_in_ignored).top;
      } catch (const Error& error) {
        const bool too_many = error.kind() == ErrorKind::refused;
        entry.kind = too_many                 ? EntryKind::too_large
                     : entry_exists(absolute) ? EntryKind::unreadable
                                              : EntryKind::absent;
        entry.mode = too_many ? S_IRWXU : 0;
        entry.size = too_many ? INT64_MAX : 0;
        return;
      }
    }
  }
  if (!node || !node->listing->complete) {
    entry.kind = EntryKind::unreadable;
    return;
  }
  const bool was_too_large = earlier != nullptr && earlier->kind == EntryKind::too_large && earlier->directory;
  if (was_too_large && earlier->directory->node == node && trust.shape) {
    entry = *earlier;
    return;
  }
  const std::size_t first_unread = unread.size();
  const std::uint64_t held_before = held_cost.ignored;
  entry.kind = EntryKind::directory;
  entry.mode = node->status.mode;
  entry.directory = visit(node, prefix, area, earlier != nullptr && !was_too_large ? earlier->directory : nullptr);
  // Whatever is in a folder that was held stays within reach of an undo, however much is added to it.
  const bool is_new = held_cost.ignored == held_before && (earlier == nullptr || earlier->kind != EntryKind::directory);
  if (entry.node->ignored && area == SurveyArea::ignored && is_new) leave_out_if_too_large(entry, first_unread);
}

/// A part of a data set would use up the budget and be of no use.
void Survey::leave_out_if_too_large(SurveyedEntry& folder, std::size_t first_unread) {
  const auto files = std::span(unread).subspan(first_unread);
  if (files.size() <= most_left_out_singly) return;
  std::vector<std::uint64_t> costs;
  for (const UnreadEntry& file : files) costs.push_back(file.entry->cost().ignored);
  std::ranges::sort(costs);
  if (std::reduce(costs.begin(), costs.end() - most_left_out_singly) <= source.limits.one_root) return;
  std::string mark;
  for (const UnreadEntry& file : files) mark += fmt::format("{} {} ", file.path, file.entry->node->status.changed_ns);
  unread.resize(first_unread);
  folder.kind = EntryKind::too_large;
  folder.size = std::reduce(costs.begin(), costs.end());
  folder.id = ObjectId::of(mark);
  folder.directory = std::make_shared<SurveyedDirectory>(SurveyedDirectory{folder.directory->node});
}

void Survey::visit_file(SurveyedEntry& entry, const std::string& path, SurveyArea area, const SurveyedEntry* earlier) {
  const Node& node = *entry.node;
  // What a fetch is still receiving.
  if (area == SurveyArea::git && node.name.starts_with("tmp_") && lies_in(path, "objects/")) return;
  const bool ignored = area == SurveyArea::ignored || ((node.ignored || area == SurveyArea::partly_tracked) &&
                                                       (node.name == ".git" || !rules->repositories.tracks(path)));
  if (ignored && area == SurveyArea::rebuildable && !rules->included.includes((top / path).native())) return;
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
    entry.stamp = stamp_for(path, node.status);
    const ObjectId* known = was_held && earlier->stamp == entry.stamp ? &earlier->id : stamps.find(entry.stamp);
    held = known != nullptr;
    if (held) entry.id = *known;
  }
  entry.ignored = ignored;
  if (!same_node || !trust.shape) entry.counts = counts(path, entry);
  if (entry.counts && entry.size > source.limits.one_file) {
    entry.leave_out_as_too_large(node.status);
  } else if (held && (trust.contents || objects.has(entry.id))) {
    held_cost += entry.cost();
  } else {
    unread.push_back({&entry, path, was_held});
  }
}

bool Survey::counts(const std::string& path, const SurveyedEntry& entry) const {
  if (is_insisted_on(path)) return false;
  if (rules == nullptr) {
    return lies_in(path, "lfs/") || lies_in(path, "annex/") ||
           (entry.size > largest_spared_file && !lies_in(path, "objects/"));
  }
  return !spare_tracked || entry.ignored || entry.size > std::min(largest_spared_file, source.limits.one_file) ||
         !rules->repositories.tracks(path);
}

bool Survey::is_insisted_on(const std::string& path) const {
  if (source.insisted.empty()) return false;
  fs::path above = top / path;
  while (above.has_relative_path() && !source.insisted.contains(above)) above = above.parent_path();
  return above.has_relative_path();
}

Stamp Survey::stamp_for(std::string_view path, const FileStatus& status) const {
  if (rules != nullptr || !path.ends_with(".pack")) return stamp_of(status);
  // Git touches a pack whenever it would have written one of its objects, and its name stands for its content.
  return hash_content(fmt::format("{} {} {}", path, status.inode, status.size));
}

bool Survey::is_bare_repository(const Node& directory, const std::string& prefix) const {
  const auto has = [&](std::string_view name, FileType type) {
    const NodePtr entry = directory.find(name);
    return entry && entry->status.type == type;
  };
  // A repository that is a fixture of some tests is a project's files like any other.
  return rules != nullptr && has("HEAD", FileType::file) && has("objects", FileType::directory) &&
         has("refs", FileType::directory) && !rules->repositories.tracks(prefix + "HEAD");
}

// No table lists or watches it.
NodePtr Survey::list_rebuildable(const std::string& prefix) const {
  const Fd handle = try_open_beneath(top_handle, prefix, OpenAs::directory);
  if (!handle) return nullptr;
  auto listing = std::make_unique<Listing>();
  for (const DirectoryEntry& listed : list_entries(handle)) {
    errno = 0;
    if (NodePtr child = ignored_node(handle, listed.name)) {
      listing->entries.push_back(std::move(child));
    } else if (errno != 0 && errno != ENOENT) {
      return nullptr;
    }
  }
  auto node = std::make_shared<Node>();
  node->status = status_of(handle);
  node->listing = std::move(listing);
  return node;
}

}  // namespace banyan
