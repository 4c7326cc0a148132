#pragma once

#include <optional>
#include <string>
#include <string_view>

// Raw DEFLATE. It needs no checksum here, since what comes out is checked against an id or a file.
namespace banyan {

std::string deflated(std::string_view bytes);

/// Nothing unless `stream` starts with a whole stream of exactly `size` bytes.
std::optional<std::string> inflated(std::string_view stream, std::size_t size);

}  // namespace banyan
