#include "tty/styled_text.h"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cwchar>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t tab_columns = 8;

/// Takes the first character off valid UTF-8.
std::string_view take_character(std::string_view& text) {
  const char* end = text.data();
  utf8::unchecked::next(end);
  const std::string_view character = text.substr(0, end - text.data());
  text.remove_prefix(character.size());
  return character;
}

std::size_t character_width(std::string_view character) {
  if (character.size() == 1) return 1;
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t earlier = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(utf8::unchecked::peek_next(character.begin())));
  uselocale(earlier);
  return width < 0 ? 1 : width;
}

std::string style_codes(Style style) {
  constexpr std::array codes{1, 2, 3, 4, 9, 31, 32, 33, 36};  // in the order of `Style`'s bits
  std::string sequence;
  for (std::size_t bit = 0; bit < codes.size(); ++bit) {
    if ((static_cast<unsigned>(style) >> bit & 1U) != 0) sequence += fmt::format("\033[{}m", codes.at(bit));
  }
  return sequence;
}

}  // namespace

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += character_width(take_character(text));
  return width;
}

StyledLine& StyledLine::add(std::string_view text, Style style) {
  std::string shown = printable(text);
  std::ranges::replace(shown, '\n', ' ');
  add_printable(shown, style);
  return *this;
}

StyledLine& StyledLine::add(const StyledLine& more) {
  for (const Span& span : more.spans_) add_printable(span.text, span.style);
  return *this;
}

void StyledLine::add_printable(std::string_view text, Style style) {
  if (text.empty()) return;
  if (spans_.empty() || spans_.back().style != style) spans_.push_back({"", style});
  spans_.back().text += text;
}

std::size_t StyledLine::width() const {
  std::size_t total = 0;
  for (const Span& span : spans_) total += display_width(span.text);
  return total;
}

std::string StyledLine::encoded(bool coloured) const {
  std::string bytes;
  for (const Span& span : spans_) {
    const bool marked = coloured && span.style != Style::plain;
    bytes += marked ? fmt::format("{}{}\033[0m", style_codes(span.style), span.text) : span.text;
  }
  return bytes;
}

StyledLines StyledLine::wrapped(std::size_t columns) const {
  StyledLines lines(1);
  std::size_t used = 0;
  StyledLine gap;
  StyledLine word;
  const auto place_word = [&] {
    if (used > 0 && used + gap.width() + word.width() > columns) {
      lines.emplace_back();
      gap = {};
      used = 0;
    }
    used += gap.width() + word.width();
    lines.back().add(gap).add(word);
    gap = word = {};
  };
  for (const Span& span : spans_) {
    for (std::string_view rest = span.text; !rest.empty();) {
      const std::string_view character = take_character(rest);
      const bool space = character == " " || character == "\t";
      // Scripts with wide characters have no spaces, and break anywhere.
      if (!word.empty() && (space || character_width(character) > 1)) place_word();
      (space ? gap : word).add_printable(character == "\t" ? "    " : character, span.style);
    }
  }
  if (!word.empty()) place_word();
  return lines;
}

StyledLines StyledLine::rows(std::size_t columns) const {
  StyledLines lines(1);
  std::size_t used = 0;
  const auto place = [&](std::string_view character, Style style) {
    const std::size_t needed = character_width(character);
    if (used > 0 && used + needed > columns) {
      lines.emplace_back();
      used = 0;
    }
    used += needed;
    lines.back().add_printable(character, style);
  };
  for (const Span& span : spans_) {
    for (std::string_view rest = span.text; !rest.empty();) {
      const std::string_view character = take_character(rest);
      const bool tab = character == "\t";
      for (std::size_t left = tab ? tab_columns - used % tab_columns : 1; left > 0; --left) {
        place(tab ? " " : character, span.style);
      }
    }
  }
  return lines;
}

StyledLine StyledLine::cut(std::size_t columns) const {
  if (const StyledLines whole = rows(columns); whole.size() == 1) return whole.front();
  return rows(std::max<std::size_t>(columns, 2) - 1).front().add("…", spans_.back().style);
}

StyledLines styled_lines(std::string_view text, Style style) {
  StyledLines lines;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line, style);
  }
  return lines;
}

StyledLines prefixed(const StyledLines& lines, const StyledLine& first, const StyledLine& rest) {
  StyledLines result;
  result.reserve(lines.size());
  for (const StyledLine& line : lines) result.push_back(StyledLine(result.empty() ? first : rest).add(line));
  return result;
}

StyledLines hanging(const StyledLine& lead, const StyledLines& text, std::size_t columns) {
  const std::size_t indent = lead.width();
  StyledLines lines;
  for (const StyledLine& line : text) {
    append_lines(lines, line.wrapped(std::max(columns, indent + 1) - indent));
  }
  if (lines.empty()) lines.emplace_back();
  return prefixed(lines, lead, StyledLine(std::string(indent, ' ')));
}

StyledLine labelled_rule(const StyledLine& label, std::size_t columns) {
  StyledLine rule = StyledLine("── ", Style::dim).add(label).cut(columns);
  if (rule.width() + 1 < columns) rule.add(fmt::format(" {:─<{}}", "", columns - rule.width() - 1), Style::dim);
  return rule;
}

void append_lines(StyledLines& lines, const StyledLines& more) { lines.insert(lines.end(), more.begin(), more.end()); }

}  // namespace banyan
