#pragma once

#include "base/json.h"

namespace banyan {

/// Like `parse_json`, but half of a surrogate pair reads as U+FFFD. JSON allows one, and JavaScript writes one whenever
/// it cuts a string inside an emoji.
json::value parse_message(std::string_view line);

}  // namespace banyan
