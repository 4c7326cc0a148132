#include "direction/carry/relocation.h"

#include <algorithm>
#include <cctype>

namespace banyan {
namespace {

bool continues_file_name(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return byte >= 0x80 || std::isalnum(byte) != 0 || std::string_view("._-+@~").find(letter) != std::string_view::npos;
}

}  // namespace

Relocation::Relocation(const Direction& direction) {
  for (const Worktree& tree : direction.worktrees) {
    moves_.push_back({tree.mainline, tree.path});
    moves_.push_back({tree.common_dir, tree.common_dir});
  }
  std::ranges::sort(moves_, std::greater(), [](const Move& move) { return move.from.size(); });
}

fs::path Relocation::path(const fs::path& original) const {
  for (const auto& [from, to] : moves_) {
    if (is_within(original, from)) return to + original.native().substr(from.size());
  }
  return original;
}

fs::path Relocation::link_target(const fs::path& link, const fs::path& target) const {
  const fs::path named = normal_path(link.parent_path() / target);
  if (target.is_relative() && path(named) == normal_path(path(link).parent_path() / target)) return target;
  for (const fs::path& spelling : {named, link_destination(link, target)}) {
    if (fs::path moved = path(spelling); moved != spelling) return moved;
  }
  return target.is_absolute() ? target : named;
}

std::string Relocation::text(std::string_view original) const {
  std::string moved;
  for (std::size_t at = 0; at < original.size();) {
    const std::string_view rest = original.substr(at);
    const bool starts_path = rest.front() == '/' && (at == 0 || !continues_file_name(original[at - 1]));
    const auto move = !starts_path ? moves_.end() : std::ranges::find_if(moves_, [&](const Move& each) {
      const std::size_t size = each.from.size();
      return rest.starts_with(each.from) && (rest.size() == size || !continues_file_name(rest[size]));
    });
    if (move == moves_.end()) {
      moved += original[at++];
    } else {
      moved += move->to;
      at += move->from.size();
    }
  }
  return moved;
}

fs::path link_destination(const fs::path& link, const fs::path& target) {
  const fs::path named = normal_path(link.parent_path() / target);
  std::error_code unresolved;
  const fs::path folder = fs::weakly_canonical(named.parent_path(), unresolved);
  return unresolved ? named : normal_path(folder / named.filename());
}

}  // namespace banyan
