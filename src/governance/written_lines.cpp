#include "governance/written_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/text.h"
#include "files/text_file.h"
#include "governance/stored_text.h"

namespace banyan {
namespace {

constexpr std::size_t shortest_distinctive_line = 8;
constexpr std::size_t mark_digits = 8;

std::unordered_map<std::uint32_t, int> count_marks(const std::vector<MarkedLine>& lines) {
  std::unordered_map<std::uint32_t, int> counts;
  for (const MarkedLine& line : lines) ++counts[line.own];
  return counts;
}

}  // namespace

MarkedFile mark_lines(std::string_view bytes) {
  const TextFile text(bytes);
  MarkedFile file;
  if (!text.is_text()) return file;
  const auto lines = split(text.text(), '\n');
  for (const auto line : lines) {
    const MarkedLine marked{text_mark(trim(line)), file.lines.empty() ? 0 : file.lines.back().own};
    if (!file.lines.empty()) file.lines.back().below = marked.own;
    file.lines.push_back(marked);
  }
  auto counts = count_marks(file.lines);
  for (std::size_t at = 0; at < lines.size(); ++at) {
    file.distinctive.push_back(counts[file.lines[at].own] == 1 && trim(lines[at]).size() >= shortest_distinctive_line);
  }
  return file;
}

std::vector<MarkedLine> lines_written(const MarkedFile& before, const MarkedFile& after) {
  auto old_counts = count_marks(before.lines);
  auto new_counts = count_marks(after.lines);
  std::vector<MarkedLine> old_lines = before.lines;
  std::ranges::sort(old_lines);
  std::vector<MarkedLine> written;
  for (const MarkedLine& line : after.lines) {
    const bool more_of_it = new_counts[line.own] > old_counts[line.own];
    if (more_of_it && !std::ranges::binary_search(old_lines, line)) written.push_back(line);
  }
  std::ranges::sort(written);
  written.erase(std::unique(written.begin(), written.end()), written.end());
  return written;
}

int line_agreement(const MarkedFile& file, std::size_t index, const std::vector<MarkedLine>& written) {
  const MarkedLine& line = file.lines.at(index);
  int best = 0;
  for (const MarkedLine& same : std::ranges::equal_range(written, line.own, {}, &MarkedLine::own)) {
    best = std::max(best, 1 + static_cast<int>(same.above == line.above) + static_cast<int>(same.below == line.below));
  }
  // Such a line is the same wherever it stands, and a `}` only among the same neighbours.
  if (file.distinctive.at(index)) return best > 0 ? 3 : 0;
  return best > 1 ? best : 0;
}

std::string pack_marks(const std::vector<MarkedLine>& lines) {
  std::string packed;
  for (const MarkedLine& line : lines) packed += fmt::format("{:08x}{:08x}{:08x}", line.own, line.above, line.below);
  return packed;
}

std::vector<MarkedLine> unpack_marks(std::string_view packed) {
  std::vector<MarkedLine> lines(packed.size() / (3 * mark_digits));
  for (MarkedLine& line : lines) {
    for (std::uint32_t* mark : {&line.own, &line.above, &line.below}) {
      std::from_chars(packed.begin(), packed.begin() + mark_digits, *mark, 16);
      packed.remove_prefix(mark_digits);
    }
  }
  return lines;
}

}  // namespace banyan
