#pragma once

#include <map>
#include <string>

#include "os/handles.h"

namespace banyan {

/// Without a byte order mark. Empty if the file has gone or is binary. Throws the bare cause if it is unreadable, over
/// 32 MB or in UTF-16.
std::string read_source(const Fd& root, const std::string& path);

/// Fills in the text of each numbered line, on one line of at most `width` bytes. What cannot be read stays empty.
void read_lines(const Fd& root, const std::string& path, std::map<std::uint32_t, std::string>& lines,
                std::size_t width);

}  // namespace banyan
