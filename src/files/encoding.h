#pragma once

#include <string>
#include <string_view>

namespace banyan {

/// What the start of a file, and what is declared for it, say about its bytes.
struct FileStart {
  std::string charset;  // for iconv; empty for UTF-8, where a line that is not valid as such is taken for Windows-1252
  std::size_t bom_size = 0;
  bool binary = false;
};

/// `declared` is the file's `working-tree-encoding`, or empty. A BOM outranks it. A binary file is known as git knows
/// one.
FileStart examine_start(std::string_view bytes, std::string_view declared = {});

/// What a new file with this `working-tree-encoding` begins with: a BOM, or nothing.
std::string_view first_bytes(std::string_view declared);

/// The bytes as UTF-8 without a BOM, as git stores them. Unchanged if nothing is declared, or they do not fit that.
std::string as_git_stores(std::string bytes, std::string_view declared);

/// LF, which covers CRLF too, or CR for text whose lines end in that alone.
char line_separator(std::string_view text);

bool is_utf8(std::string_view bytes);

/// One line as UTF-8: itself if it is valid, else read as Windows-1252.
std::string decode_line(std::string_view bytes);

}  // namespace banyan
