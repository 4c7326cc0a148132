#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace banyan {

struct DiffLine {
  enum class Kind { same, removed, added, gap };
  Kind kind;
  std::string_view text;   ///< Points into the compared texts. Without its line end.
  std::size_t number = 0;  ///< From 1: in the first text for a removed line, else in the second.
};

/// The lines that differ, with `context` unchanged ones around each. A `gap` separates changes that lie further apart.
std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after, std::size_t context);

}  // namespace banyan
