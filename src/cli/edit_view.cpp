#include "cli/edit_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/line_diff.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t diff_context_lines = 3;

struct ComparedTexts {
  std::string before;
  std::string after;
  bool numbered = true;  // false for a passage whose place is not known
  bool ambiguous = false;
};

/// Agents write their passages without the file's carriage returns and byte order mark.
std::string comparable(std::string_view text) {
  std::string plain;
  text = without_bom(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) plain += text[i];
  }
  return plain;
}

ComparedTexts placed_in_file(const EditInFile& shown) {
  const FileDiff& edit = shown.edit;
  const std::string file = comparable(shown.file.value_or(""));
  const std::string before = comparable(edit.old_text);
  const std::string after = comparable(edit.new_text);
  // A write names no old text, though it may replace all that the file holds.
  if (before.empty()) return {shown.made || file == after ? "" : file, after};
  if (before == after) return {edit.old_text, edit.new_text, false};
  // An agent's request may come after its edit, and its report before.
  for (const bool made : {shown.made, !shown.made}) {
    const std::string& present = made ? after : before;
    const std::size_t start = file.find(present);
    if (start == std::string::npos || present.empty()) continue;
    if (file.find(present, start + 1) != std::string::npos) return {before, after, false, !made};
    return {std::string(file).replace(start, present.size(), before),
            std::string(file).replace(start, present.size(), after)};
  }
  return {before, after, false};
}

StyledLines numbered_rows(const DiffLine& line, std::size_t digits, std::size_t columns, bool whole) {
  if (line.kind == DiffLine::Kind::gap) return {StyledLine(fmt::format("  {:>{}}", "…", digits), Style::dim)};
  const bool added = line.kind == DiffLine::Kind::added;
  const bool same = line.kind == DiffLine::Kind::same;
  Style style = added ? Style::green : Style::red;
  if (same) style = Style::plain;
  const char* sign = added ? "+" : "-";
  const auto gutter = [&](std::string_view number) {
    return StyledLine(digits > 0 ? fmt::format("  {:>{}} ", number, digits) : "  ", Style::dim);
  };
  const StyledLine first = gutter(std::to_string(line.number)).add(same ? " " : sign, style);
  const std::size_t room = std::max(columns, first.width() + 20) - first.width();
  const StyledLine text(whole ? line.text : utf8_prefix(line.text, 400), style);
  return prefixed(whole ? text.rows(room) : StyledLines{text.cut(room)}, first, gutter("").add(" "));
}

}  // namespace

StyledLines EditInFile::lines(std::size_t columns, std::size_t most) const {
  StyledLines shown{StyledLine("  " + edit.path, Style::bold)};
  if (edit.too_large) return {shown.front().add(" (too large to show)", Style::dim)};
  const ComparedTexts texts = placed_in_file(*this);
  const auto diff = diff_lines(texts.before, texts.after, diff_context_lines);
  shown.front().add(fmt::format("  +{} -{}{}", std::ranges::count(diff, DiffLine::Kind::added, &DiffLine::kind),
                                std::ranges::count(diff, DiffLine::Kind::removed, &DiffLine::kind),
                                texts.ambiguous ? ", in a passage that the file has more than once" : ""),
                    Style::dim);
  if (diff.empty()) return shown;
  const std::size_t digits =
      texts.numbered ? std::to_string(std::ranges::max(diff, {}, &DiffLine::number).number).size() : 0;
  for (std::size_t i = 0; i < std::min(diff.size(), most); ++i) {
    append_lines(shown, numbered_rows(diff[i], digits, columns, most == SIZE_MAX));
  }
  if (diff.size() > most) shown.emplace_back("  … " + counted(diff.size() - most, "more line"), Style::dim);
  return shown;
}

}  // namespace banyan
