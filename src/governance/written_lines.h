#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Lines are recognised by their content and not by commit, so they are traced through a squash, a rebase, or a commit
// that the user makes days later. Only marks are kept: checkpoints expire, and lineage should not keep their text.
namespace banyan {

/// Indentation, line ends and a BOM do not count.
struct MarkedLine {
  std::uint32_t own = 0;
  std::uint32_t above = 0;
  std::uint32_t below = 0;

  auto operator<=>(const MarkedLine&) const = default;
};

struct MarkedFile {
  std::vector<MarkedLine> lines;  // none for a binary file
  std::vector<bool> distinctive;  // for each line: it occurs once and is long enough to be known without a neighbour
};

MarkedFile mark_lines(std::string_view bytes);

/// The lines that a change added or rewrote, sorted.
std::vector<MarkedLine> lines_written(const MarkedFile& before, const MarkedFile& after);

/// How well a line of a file agrees with one of `written`: from 0 for not at all, to 3 with both its neighbours.
int line_agreement(const MarkedFile& file, std::size_t index, const std::vector<MarkedLine>& written);

std::string pack_marks(const std::vector<MarkedLine>& lines);
std::vector<MarkedLine> unpack_marks(std::string_view packed);

}  // namespace banyan
