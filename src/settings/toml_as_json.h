#pragma once

#include <string_view>

#include "base/json.h"

namespace banyan {

/// Another program's TOML file, for the lenient readers of base/json.h. Null if it is malformed, and
/// then `problem` says how.
json::value toml_as_json(std::string_view text, std::string* problem = nullptr);

}  // namespace banyan
