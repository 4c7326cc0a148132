#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

struct PatchHunk {
  std::string_view header;  // "@@ -3,7 +4,8 @@ int main() {"
  std::int64_t old_start = 0;
  std::int64_t new_start = 0;
  std::vector<std::string_view> lines;  // each with its sign, or with a backslash if the one before has no line end
};

struct FilePatch {
  std::string path;
  std::string renamed_from;
  std::string_view old_mode;  // empty unless it was deleted or its mode changed
  std::string_view new_mode;  // likewise, unless it was added
  bool binary = false;
  std::vector<PatchHunk> hunks;
};

struct Patch {
  std::vector<FilePatch> files;
  std::vector<std::string_view> remarks;  // the lines in square brackets, without them
};

/// A path on one line, in quotes and with escapes where it needs them, as git writes it.
std::string quoted_path(std::string_view path);

/// A name as git prints it, which is in C's quotes if it holds a quote, a backslash or a control character.
std::string unquoted_name(std::string_view name);

/// Reads git's format, in which `prefix` precedes each path on the old side and one as long does on the new side.
/// A file that changed its type is one file. The result points into `text`.
Patch parse_patch(std::string_view text, std::string_view prefix = "a/");

}  // namespace banyan
