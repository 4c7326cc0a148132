#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace banyan {

std::string base64(std::string_view bytes);

/// Nothing if the text is anything else.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace banyan
