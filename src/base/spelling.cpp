#include "base/spelling.h"

#include <algorithm>
#include <cctype>

namespace banyan {
namespace {

constexpr std::size_t longest_misspelling = 100;

/// Case is free, and swapping two neighbours is one slip.
std::size_t slips_between(std::string_view one, std::string_view other) {
  const auto same = [&](std::size_t row, std::size_t column) {
    return std::tolower(static_cast<unsigned char>(one[row - 1])) ==
           std::tolower(static_cast<unsigned char>(other[column - 1]));
  };
  std::vector slips(one.size() + 1, std::vector<std::size_t>(other.size() + 1));
  for (std::size_t row = 0; row <= one.size(); ++row) {
    for (std::size_t column = 0; column <= other.size(); ++column) {
      std::size_t& here = slips[row][column] = std::max(row, column);
      if (row == 0 || column == 0) continue;
      here = std::min({slips[row - 1][column] + 1, slips[row][column - 1] + 1,
                       slips[row - 1][column - 1] + (same(row, column) ? 0 : 1)});
      if (row > 1 && column > 1 && same(row, column - 1) && same(row - 1, column))
        here = std::min(here, slips[row - 2][column - 2] + 1);
    }
  }
  return slips.back().back();
}

}  // namespace

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names) {
  if (typed.size() > longest_misspelling) return {};
  std::string nearest;
  std::size_t fewest = (typed.size() / 3) + 1;
  for (const std::string& name : names) {
    const std::size_t slips = typed.size() >= 3 && name.starts_with(typed) ? 1 : slips_between(typed, name);
    if (slips >= fewest) continue;
    fewest = slips;
    nearest = name;
  }
  return nearest.empty() ? "" : "Did you mean " + nearest + "? ";
}

}  // namespace banyan
