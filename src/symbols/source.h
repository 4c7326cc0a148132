#pragma once

#include <map>
#include <string>

#include "os/handles.h"

namespace banyan {

/// Decoded, and without a byte order mark. Empty if the file has gone or is binary. Throws the bare cause if it is
/// unreadable or over 32 MB.
std::string read_source(const Fd& root, const std::string& path, std::string_view declared_encoding);

/// Fills in the text of each numbered line, on one line of at most `width` bytes. What cannot be read stays empty.
void read_lines(const Fd& root, const std::string& path, std::string_view declared_encoding,
                std::map<std::uint32_t, std::string>& lines, std::size_t width);

}  // namespace banyan
