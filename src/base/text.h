#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

/// Replaces what is not UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// Text that is safe on a terminal: control characters other than tab and newline become visible escapes.
std::string printable(std::string_view text);

/// At most `limit` bytes from the start, not ending inside a character.
std::string_view utf8_prefix(std::string_view text, std::size_t limit);

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);

/// Git's own test: a NUL in the first 8,000 bytes.
bool looks_binary(std::string_view bytes);

/// The decimal number that the text starts with; 0 if there is none.
std::int64_t leading_number(std::string_view text);

/// The pieces between separators. A final separator ends the last piece and starts none.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// "a, b and 3 more": at most `limit` items, of `total` if that is more than were given.
std::string join_some(std::vector<std::string> items, std::size_t limit, std::size_t total = 0);

/// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view noun);

/// "512 B", "1.5 MB".
std::string human_size(std::uint64_t bytes);

/// Rows as lines with aligned columns.
std::string table(const std::vector<std::vector<std::string>>& rows);

}  // namespace banyan
