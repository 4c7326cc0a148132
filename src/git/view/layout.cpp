#include "git/view/layout.h"

#include "base/text.h"
#include "git/trees.h"

namespace banyan {

ViewAccess ViewLayout::access_to(const fs::path& path) const {
  const ViewRoot* innermost = nullptr;
  for (const ViewRoot& root : roots) {
    if (!is_within(path, root.path)) continue;
    if (innermost == nullptr || (root.path != innermost->path && is_within(root.path, innermost->path)))
      innermost = &root;
  }
  return innermost != nullptr ? innermost->access : ViewAccess::none;
}

std::string format_layout(const ViewLayout& layout) {
  const auto [id, name, git_dir, branch, base_branch] = layout.direction.value_or(ViewedDirection());
  std::vector<std::string> fields{layout.real, layout.state, layout.borrowed, id, name, git_dir, branch, base_branch};
  for (const ViewRoot& root : layout.roots) {
    fields.push_back(std::to_string(static_cast<int>(root.access)) + root.path.native());
  }
  for (const fs::path& path : layout.untrusted) fields.push_back(path);
  fields.emplace_back("end");
  return nul_separated(fields);
}

std::optional<ViewLayout> parse_layout(std::string_view text) {
  constexpr std::size_t fixed = 8;
  const auto pieces = split(text, '\0');
  const std::vector<std::string> fields(pieces.begin(), pieces.end());
  if (fields.size() <= fixed || fields.back() != "end") return std::nullopt;
  ViewLayout layout{fields[0], fields[1], fields[2]};
  if (!fields[3].empty()) layout.direction = ViewedDirection{fields[3], fields[4], fields[5], fields[6], fields[7]};
  for (std::size_t at = fixed; at + 1 < fields.size(); ++at) {
    if (fields[at].starts_with('/')) {
      layout.untrusted.emplace_back(fields[at]);
    } else if (!fields[at].empty()) {
      layout.roots.push_back({fields[at].substr(1), static_cast<ViewAccess>(leading_number(fields[at]))});
    }
  }
  return layout;
}

}  // namespace banyan
