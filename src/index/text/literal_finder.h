#pragma once

#include <string>
#include <string_view>

namespace banyan {

/// Makes the cases of an ASCII letter equal, and some other bytes as well, which only a filter can afford.
inline constexpr unsigned char case_bit = 0x20;

/// Finds where a literal may be, in any ASCII case, by comparing its two rarest bytes at many places at once.
class LiteralFinder {
 public:
  /// Of two bytes or more.
  explicit LiteralFinder(std::string literal);

  /// `npos` if there is none.
  std::size_t find(std::string_view text, std::size_t from) const;

 private:
  bool is_at(const char* place) const;

  std::string literal_;
  std::size_t rarest_ = 0;
  std::size_t second_ = 0;
};

std::size_t count_newlines(std::string_view text);

}  // namespace banyan
