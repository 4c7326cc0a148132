#include "checkpoint/checkpoint.h"

#include <algorithm>
#include <array>

namespace banyan {

const CapturedRoot* Checkpoint::root_at(const fs::path& path) const {
  const auto found = std::ranges::find(roots, path, &CapturedRoot::path);
  return found != roots.end() ? &*found : nullptr;
}

const CapturedRoot* Checkpoint::root_around(const fs::path& path) const { return innermost_around(roots, path); }

bool same_files(const Checkpoint& a, const Checkpoint& b) {
  return a.roots.size() == b.roots.size() && std::ranges::all_of(a.roots, [&](const CapturedRoot& root) {
           const CapturedRoot* other = b.root_at(root.path);
           return other != nullptr && other->tree == root.tree;
         });
}

std::string_view name_of(EntryKind kind) {
  static constexpr auto names =
      std::to_array<std::string_view>({"absent", "file", "link", "directory", "ignored", "too large", "unreadable",
                                       "in another root", "a git directory"});
  return names.at(static_cast<std::size_t>(kind));
}

bool PathSelection::holds(const fs::path& path) const {
  const auto above = [&](const fs::path& selected) { return is_within(path, selected); };
  return (only.empty() || std::ranges::any_of(only, above)) && std::ranges::none_of(except, above);
}

bool PathSelection::reaches(const fs::path& path) const {
  return holds(path) || std::ranges::any_of(only, [&](const fs::path& selected) { return is_within(selected, path); });
}

}  // namespace banyan
