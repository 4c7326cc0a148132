#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace banyan {

struct Edit {
  std::string old_text;
  std::string new_text;
  bool replace_all = false;
  std::string encoding;  // the file's `working-tree-encoding`, if it has one
};

struct EditedBytes {
  std::string bytes;
  std::vector<std::size_t> lines;  // where each replaced match began, from 1
};

/// Line ends, BOM and encoding play no part in matching, and stay as they are.
/// Throws with the lines of the matches if there are too many, and with the nearest miss if there is none.
EditedBytes apply_edit(std::string_view bytes, const Edit& edit, const std::string& label);

/// "line 3", or "lines 3, 8, 9" with at most twenty numbers.
std::string name_lines(std::vector<std::size_t> lines);

}  // namespace banyan
