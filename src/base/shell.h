#pragma once

#include <string>
#include <string_view>

namespace banyan {

/// The text as one word of a shell command, quoted only if it must be.
std::string shell_word(std::string_view text);

}  // namespace banyan
