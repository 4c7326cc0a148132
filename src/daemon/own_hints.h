#pragma once

#include "api/call.h"

namespace banyan {

/// Adds the `-w` and `-d` that the user gave to each command in backticks that needs them, so that it works from where
/// the user stands.
std::string with_options_in_hints(std::string_view text, const GlobalOptions& options);

}  // namespace banyan
