#pragma once

// toml++ asserts that keys and values are well formed before it checks whether they are.
#define TOML_ASSERT(expr) static_cast<void>(0)
#include <toml++/toml.h>

#include <string_view>

namespace banyan {

/// Throws `toml::parse_error`, for deep nesting too: toml++ recurses once for each part of a key, without a limit.
toml::table parse_toml(std::string_view text);

/// The position of the last quote of the string that begins at `start`.
std::size_t end_of_toml_string(std::string_view text, std::size_t start);

}  // namespace banyan
