#pragma once

#include <string>

#include "index/text/text_pattern.h"

namespace banyan {

struct Spelling {
  std::string text;
  std::string of_either_case;  // the letters in it that a match may have as capitals too
};

/// How a match spells one of the pattern's `required_literals`, which RE2 gives in lower case.
Spelling spelling_in(const TextPattern& pattern, std::string literal);

}  // namespace banyan
