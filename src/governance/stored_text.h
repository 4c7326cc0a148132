#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace banyan {

/// Trimmed, with LF line ends and no BOM. Throws if it is over `limit` bytes or is not text; `what` names it then.
std::string storable_text(std::string_view what, std::string_view text, std::size_t limit);

/// The start of the first line, with an ellipsis if there is more.
std::string first_words(std::string_view text, std::size_t limit);

/// Stored, so it never changes.
std::uint32_t text_mark(std::string_view text);

}  // namespace banyan
