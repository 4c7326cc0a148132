#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

enum class Style : unsigned {
  plain = 0,
  bold = 1,
  dim = 2,
  italic = 4,
  underlined = 8,
  struck = 16,
  red = 32,
  green = 64,
  yellow = 128,
  cyan = 256
};

constexpr Style operator|(Style a, Style b) {
  return static_cast<Style>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// The columns that printable text takes.
std::size_t display_width(std::string_view text);

/// One line for a terminal. Whatever is added passes `printable`, so the only escape sequences are those of `encoded`.
class StyledLine {
 public:
  StyledLine() = default;
  StyledLine(std::string_view text, Style style = Style::plain) { add(text, style); }

  /// A line break in the text becomes a space.
  StyledLine& add(std::string_view text, Style style = Style::plain);
  StyledLine& add(const StyledLine& more);

  bool empty() const { return spans_.empty(); }
  std::size_t width() const;
  std::string encoded(bool coloured) const;

  /// Broken at spaces. A word wider than `columns` gets a line of its own, so that an address can still be copied.
  std::vector<StyledLine> wrapped(std::size_t columns) const;
  /// Broken wherever a row is full, with spaces for tabs. Never none.
  std::vector<StyledLine> rows(std::size_t columns) const;
  /// With an ellipsis for what does not fit.
  StyledLine cut(std::size_t columns) const;

 private:
  struct Span {
    std::string text;
    Style style;
  };

  void add_printable(std::string_view text, Style style);

  std::vector<Span> spans_;
};

using StyledLines = std::vector<StyledLine>;

StyledLines styled_lines(std::string_view text, Style style = Style::plain);

/// `first` before the first line and `rest` before the others.
StyledLines prefixed(const StyledLines& lines, const StyledLine& first, const StyledLine& rest);

/// Each line wrapped, behind `lead` or as many spaces.
StyledLines hanging(const StyledLine& lead, const StyledLines& text, std::size_t columns);

/// A line across the screen, with the label near its start.
StyledLine labelled_rule(const StyledLine& label, std::size_t columns);

void append_lines(StyledLines& lines, const StyledLines& more);

}  // namespace banyan
