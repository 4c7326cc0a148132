#include "git/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

std::string take_name(std::string_view& text) {
  std::string name;
  for (; !text.empty() && (std::isalnum(static_cast<unsigned char>(text[0])) != 0 || text[0] == '-');
       text.remove_prefix(1)) {
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
  }
  return name;
}

/// Takes the text up to an unquoted `end`, a comment or the end of the line, and undoes quotes and escapes.
std::string take_value(std::string_view& text, char end) {
  std::string value;
  std::size_t kept = 0;  // the length without trailing blanks
  bool quoted = false;
  while (!text.empty() && text[0] != '\n' && (quoted || (text[0] != end && text[0] != '#' && text[0] != ';'))) {
    const char next = text[0];
    text.remove_prefix(1);
    if (next == '"') {
      quoted = !quoted;
    } else if (next == '\\' && !text.empty()) {
      if (text.starts_with("\r\n")) text.remove_prefix(1);
      if (text[0] != '\n') value += text[0] == 'n' ? '\n' : text[0] == 't' ? '\t' : text[0];
      text.remove_prefix(1);
    } else if (!quoted && std::isspace(static_cast<unsigned char>(next)) != 0) {
      if (!value.empty()) value += next;
      continue;
    } else {
      value += next;
    }
    kept = value.size();
  }
  value.resize(kept);
  return value;
}

}  // namespace

std::vector<GitConfigEntry> parse_git_config(std::string_view text, std::vector<std::string_view>* sources) {
  std::vector<GitConfigEntry> entries;
  std::string section;
  std::string subsection;
  text = without_bom(text);
  while (!text.empty()) {
    const std::string_view rest = text;
    if (text[0] == '#' || text[0] == ';') {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (text[0] == '[') {
      text.remove_prefix(1);
      section = take_name(text);
      subsection = take_value(text, ']');
    } else if (const std::string name = take_name(text); !name.empty()) {
      text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
      const bool assigned = text.starts_with('=');
      if (assigned) text.remove_prefix(1);
      entries.push_back({fmt::format("{}.{}", section, name), assigned ? take_value(text, '\n') : "true", subsection});
      if (sources != nullptr) sources->push_back(rest.substr(0, rest.size() - text.size()));
    } else {
      text.remove_prefix(1);
    }
  }
  return entries;
}

std::string read_git_file(const fs::path& file) {
  try {
    return read_file(file, 1 << 20).value_or("");
  } catch (const Error&) {
    return {};  // git says what is wrong with it, when it is run
  }
}

}  // namespace banyan
