#include "index/node.h"

#include <algorithm>
#include <span>

#include "os/file_times.h"

namespace banyan {
namespace {

std::span<const NodePtr> entries_of(const Node* node) {
  return node != nullptr && node->listing ? node->listing->entries : std::span<const NodePtr>();
}

void visit_changes(const Node* before, const Node* after, const std::string& prefix, const ChangeVisitor& visit) {
  static const NodePtr none;
  auto old_entries = entries_of(before);
  auto new_entries = entries_of(after);
  while (!old_entries.empty() || !new_entries.empty()) {
    int order = old_entries.empty() ? 1 : -1;
    if (!old_entries.empty() && !new_entries.empty()) {
      order = old_entries[0] == new_entries[0] ? 0 : old_entries[0]->name.compare(new_entries[0]->name);
    }
    const NodePtr& was = order <= 0 ? old_entries[0] : none;
    const NodePtr& is = order >= 0 ? new_entries[0] : none;
    if (was) old_entries = old_entries.subspan(1);
    if (is) new_entries = new_entries.subspan(1);
    if (was == is) continue;
    const std::string path = prefix + (was ? was : is)->name;
    visit(path, was, is);
    if ((was && was->listing) || (is && is->listing)) visit_changes(was.get(), is.get(), path + '/', visit);
  }
}

}  // namespace

NodePtr Node::find(std::string_view path) const {
  const auto slash = path.find('/');
  const std::string_view first = path.substr(0, slash);
  const auto entries = entries_of(this);
  const auto found =
      std::ranges::lower_bound(entries, first, {}, [](const NodePtr& node) { return std::string_view(node->name); });
  if (found == entries.end() || (*found)->name != first) return nullptr;
  return slash == std::string_view::npos ? *found : (*found)->find(path.substr(slash + 1));
}

NodePtr listed_directory(const NodePtr& top, std::string_view prefix) {
  const NodePtr node = prefix.empty() ? top : top->find(prefix.substr(0, prefix.size() - 1));
  return node && node->listing ? node : nullptr;
}

bool has_settled(const FileStatus& status) { return is_settled_by(status.changed_ns, now()); }

bool same_status(const FileStatus& before, const FileStatus& after) {
  return is_unchanged(before, after) && before.changed_ns == after.changed_ns && before.mode == after.mode;
}

void for_each_change(const Node* before, const Node* after, const ChangeVisitor& visit) {
  if (before != after) visit_changes(before, after, "", visit);
}

}  // namespace banyan
