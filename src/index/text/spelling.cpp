#include "index/text/spelling.h"

#include <re2/re2.h>

#include "index/text/literal_finder.h"

namespace banyan {
namespace {

/// Whether a literal's letters can come from anything but letters and ranges as they are written: from a flag, a
/// character's number, a named or negated class, or a range that ends in an escape.
bool disguises_letters(const TextPattern& pattern) {
  static const RE2 disguise(R"(\(\?[^:]|\\[xpP0-7]|\[[:^]|-\\|\\.-)");
  return pattern.ignore_case || (!pattern.fixed && RE2::PartialMatch(pattern.text, disguise));
}

/// It errs towards yes, since it takes each hyphen for a range and the letter of an escape for itself.
bool may_name(std::string_view text, unsigned char letter) {
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (text[i] == '-' && byte(i - 1) <= letter && letter <= byte(i + 1)) return true;
  }
  return text.find(static_cast<char>(letter)) != std::string_view::npos;
}

}  // namespace

Spelling spelling_in(const TextPattern& pattern, std::string literal) {
  const bool is_disguised = disguises_letters(pattern);
  std::string of_either_case;
  for (char& letter : literal) {
    if (letter < 'a' || letter > 'z') continue;
    const auto capital = static_cast<char>(letter & ~case_bit);
    const bool may_be_capital = is_disguised || may_name(pattern.text, capital);
    if (may_be_capital && (is_disguised || may_name(pattern.text, letter))) {
      of_either_case += letter;
    } else if (may_be_capital) {
      letter = capital;
    }
  }
  return {std::move(literal), std::move(of_either_case)};
}

}  // namespace banyan
