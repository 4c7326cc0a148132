#include "cli/line_diff.h"

#include <algorithm>
#include <cstdint>
#include <span>

namespace banyan {
namespace {

using LineSpan = std::span<const std::string_view>;
using Kind = DiffLine::Kind;

// Past this many pairs of lines, a changed region is shown as wholly replaced: longer, but as true.
constexpr std::size_t max_compared_pairs = 4'000'000;

std::vector<std::string_view> lines_with_ends(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

void append_lines(std::vector<DiffLine>& diff, Kind kind, LineSpan lines) {
  for (std::string_view line : lines) {
    if (line.ends_with('\n')) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
    diff.push_back({kind, line});
  }
}

/// Keeps a longest common subsequence of the two regions.
void append_changed_region(std::vector<DiffLine>& diff, LineSpan before, LineSpan after) {
  std::size_t old_line = 0;
  std::size_t new_line = 0;
  if (before.size() * after.size() <= max_compared_pairs) {
    const std::size_t width = after.size() + 1;
    std::vector<std::uint32_t> table((before.size() + 1) * width);
    const auto common = [&](std::size_t i, std::size_t j) -> std::uint32_t& { return table[(i * width) + j]; };
    for (std::size_t i = before.size(); i-- > 0;) {
      for (std::size_t j = after.size(); j-- > 0;) {
        common(i, j) = before[i] == after[j] ? common(i + 1, j + 1) + 1 : std::max(common(i + 1, j), common(i, j + 1));
      }
    }
    while (old_line < before.size() && new_line < after.size()) {
      if (before[old_line] == after[new_line]) {
        append_lines(diff, Kind::same, before.subspan(old_line++, 1));
        ++new_line;
      } else if (common(old_line + 1, new_line) >= common(old_line, new_line + 1)) {
        append_lines(diff, Kind::removed, before.subspan(old_line++, 1));
      } else {
        append_lines(diff, Kind::added, after.subspan(new_line++, 1));
      }
    }
  }
  append_lines(diff, Kind::removed, before.subspan(old_line));
  append_lines(diff, Kind::added, after.subspan(new_line));
}

std::vector<DiffLine> align_lines(LineSpan before, LineSpan after) {
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t head = 0;
  while (head < shorter && before[head] == after[head]) ++head;
  std::size_t tail = 0;
  while (head + tail < shorter && before[before.size() - 1 - tail] == after[after.size() - 1 - tail]) ++tail;

  std::vector<DiffLine> diff;
  append_lines(diff, Kind::same, before.first(head));
  append_changed_region(diff, before.subspan(head, before.size() - head - tail),
                        after.subspan(head, after.size() - head - tail));
  append_lines(diff, Kind::same, before.last(tail));
  return diff;
}

}  // namespace

std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after, std::size_t context) {
  const std::vector<DiffLine> all = align_lines(lines_with_ends(before), lines_with_ends(after));
  std::vector<DiffLine> shown;
  std::size_t next = 0;  // The first line that is neither shown nor skipped yet.
  for (std::size_t line = 0; line < all.size(); ++line) {
    if (all[line].kind == Kind::same) continue;
    if (line > next + context) {
      if (!shown.empty()) shown.push_back({Kind::gap, {}});
      next = line - context;
    }
    while (next < all.size() && next <= line + context) shown.push_back(all[next++]);
  }
  return shown;
}

}  // namespace banyan
