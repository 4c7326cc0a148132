#include "base/line_diff.h"

#include <algorithm>
#include <dtl/dtl.hpp>

namespace banyan {
namespace {

using Kind = DiffLine::Kind;

std::vector<std::string_view> lines_with_ends(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

std::vector<DiffLine> align_lines(std::string_view before, std::string_view after) {
  dtl::Diff<std::string_view> comparison(lines_with_ends(before), lines_with_ends(after));
  comparison.compose();
  std::vector<DiffLine> diff;
  std::size_t in_before = 0;
  std::size_t in_after = 0;
  for (auto [line, edit] : comparison.getSes().getSequence()) {
    if (line.ends_with('\n')) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
    const Kind change = edit.type == dtl::SES_ADD ? Kind::added : Kind::removed;
    const Kind kind = edit.type == dtl::SES_COMMON ? Kind::same : change;
    if (kind != Kind::added) ++in_before;
    if (kind != Kind::removed) ++in_after;
    diff.push_back({kind, line, kind == Kind::removed ? in_before : in_after});
  }
  // Each change shows what it removes first. The library's own option for that takes quadratic time.
  for (auto start = diff.begin(); start != diff.end();) {
    const auto end = std::ranges::find(start + 1, diff.end(), Kind::same, &DiffLine::kind);
    std::ranges::stable_sort(start, end, {}, &DiffLine::kind);
    start = end;
  }
  return diff;
}

}  // namespace

std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after, std::size_t context) {
  const std::vector<DiffLine> all = align_lines(before, after);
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
