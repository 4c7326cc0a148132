#include "git/patch.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.h"

namespace banyan {
namespace {

bool skip_words(std::string_view& line, std::string_view words) {
  if (!line.starts_with(words)) return false;
  line.remove_prefix(words.size());
  return true;
}

std::int64_t number_after(std::string_view header, char sign) {
  return leading_number(header.substr(header.find(sign) + 1));
}

void read_file_header(std::string_view line, FilePatch& file) {
  if (skip_words(line, "old mode ") || skip_words(line, "deleted file mode ")) {
    file.old_mode = line;
  } else if (skip_words(line, "new mode ") || skip_words(line, "new file mode ")) {
    file.new_mode = line;
  } else if (skip_words(line, "rename from ")) {
    file.renamed_from = unquoted_name(line);
  } else if (skip_words(line, "rename to ")) {
    file.path = unquoted_name(line);
  } else if (line.starts_with("Binary files ") || line == "GIT binary patch") {
    file.binary = true;
  }
}

}  // namespace

std::string quoted_path(std::string_view path) {
  std::string escaped;
  for (const char byte : path) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    const auto code = static_cast<unsigned char>(byte);
    escaped += code < ' ' ? fmt::format("\\{:03o}", code) : std::string(1, byte);
  }
  return escaped == path ? escaped : '"' + escaped + '"';
}

std::string unquoted_name(std::string_view name) {
  if (name.size() < 2 || name.front() != '"') return std::string(name);
  name = name.substr(1, name.size() - 2);
  std::string plain;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] != '\\' || at + 1 == name.size()) {
      plain += name[at];
      continue;
    }
    const std::string_view escape = name.substr(++at, 3);
    int code = 0;
    if (std::from_chars(escape.begin(), escape.end(), code, 8).ptr != escape.begin()) {
      plain += static_cast<char>(code);
      at += 2;
    } else {
      const std::size_t letter = std::string_view("abtnvfr").find(escape.front());
      plain += letter == std::string_view::npos ? escape.front() : static_cast<char>('\a' + letter);
    }
  }
  return plain;
}

Patch parse_patch(std::string_view text, std::string_view prefix) {
  Patch patch;
  std::string_view names;
  bool in_hunk = false;
  for (std::string_view line : split(text, '\n')) {
    if (skip_words(line, "diff --git ")) {
      in_hunk = false;
      if (std::exchange(names, line) == line) continue;
      // Names may hold spaces, but the two are equally long unless a later line gives them.
      const std::string name = unquoted_name(line.substr(0, line.size() / 2));
      patch.files.push_back({name.substr(std::min(prefix.size(), name.size()))});
    } else if (line.starts_with('[') && line.ends_with(']')) {
      patch.remarks.push_back(line.substr(1, line.size() - 2));
    } else if (patch.files.empty()) {
      continue;
    } else if (line.starts_with("@@ ")) {
      in_hunk = true;
      patch.files.back().hunks.push_back({line, number_after(line, '-'), number_after(line, '+')});
    } else if (in_hunk) {
      // diff.suppressBlankEmpty leaves out the sign of an empty line.
      patch.files.back().hunks.back().lines.push_back(line.empty() ? " " : line);
    } else {
      read_file_header(line, patch.files.back());
    }
  }
  return patch;
}

}  // namespace banyan
