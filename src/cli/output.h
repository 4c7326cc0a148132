#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace banyan {

/// Bytes go to a pipe or a file as they are. On a terminal, control characters are made visible.
void print_result(std::string_view text);

/// To stderr, ending in a newline.
void print_notice(std::string_view text);

/// A line from the terminal, trimmed. Nothing at the end of the input.
std::optional<std::string> read_typed_line();

/// Nothing for any other word.
std::optional<bool> yes_or_no(std::string_view word);

}  // namespace banyan
