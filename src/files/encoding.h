#pragma once

#include <string>
#include <string_view>

namespace banyan {

/// What the start of a file says about its bytes.
enum class Encoding {
  bytes,  // UTF-8, where a line that is not valid as such is taken for Windows-1252
  utf16_le,
  utf16_be,
  binary,
};

struct FileStart {
  Encoding encoding = Encoding::bytes;
  std::size_t bom_size = 0;

  bool is_utf16() const { return encoding == Encoding::utf16_le || encoding == Encoding::utf16_be; }
};

/// UTF-16 is known by its BOM, and a binary file as git knows one.
FileStart examine_start(std::string_view bytes);

/// LF, which covers CRLF too, or CR for text whose lines end in that alone.
char line_separator(std::string_view text);

bool is_utf8(std::string_view bytes);

/// One line as UTF-8: itself if it is valid, else read as Windows-1252.
std::string decode_line(std::string_view bytes);

/// Throws if Windows-1252 lacks one of the characters.
std::string to_windows_1252(std::string_view text);

/// Broken characters become U+FFFD.
std::string from_utf16(std::string_view bytes, Encoding encoding);
std::string to_utf16(std::string_view text, Encoding encoding);

}  // namespace banyan
