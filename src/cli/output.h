#pragma once

#include <string_view>

namespace banyan {

/// Bytes go to a pipe or a file as they are. On a terminal, control characters are made visible.
void print_result(std::string_view text);

/// To stderr, ending in a newline.
void print_notice(std::string_view text);

}  // namespace banyan
