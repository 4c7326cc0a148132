#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace banyan {

using TomlPath = std::vector<std::string>;

struct TomlSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A header, or a key with its value.
struct TomlEntry {
  enum class Kind { header, array, inline_table, scalar };

  Kind kind = Kind::scalar;
  TomlPath path;                // from the top of the file
  TomlSpan span;                // of the value; for a header, up to the end of the last value beneath it
  std::vector<TomlSpan> items;  // an array's values, or an inline table's keys with theirs
  std::vector<TomlSpan> key;    // the parts that are written here, which are the last of `path`
};

/// Where the parts of a valid TOML text lie, which toml++ does not keep. The first entry is a header with an empty
/// path, for the keys above all other headers. Tables inside arrays are left out.
std::vector<TomlEntry> outline_of_toml(std::string_view text);

/// The position after the spaces, line ends and comments that begin at `at`.
std::size_t skip_toml_blanks(std::string_view text, std::size_t at);

}  // namespace banyan
