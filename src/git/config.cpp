#include "git/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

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

/// An entry and where it is written. A section's heading is one whose key ends with the dot.
struct WrittenEntry {
  GitConfigEntry entry;
  std::size_t begin;
  std::size_t end;
};

std::vector<WrittenEntry> written_entries(std::string_view text) {
  std::vector<WrittenEntry> entries;
  const std::size_t size = text.size();
  std::string section;
  std::string subsection;
  text = without_bom(text);
  while (!text.empty()) {
    const std::size_t begin = size - text.size();
    if (text[0] == '#' || text[0] == ';') {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (text[0] == '[') {
      text.remove_prefix(1);
      section = take_name(text);
      subsection = take_value(text, ']');
      entries.push_back({GitConfigEntry{section + '.', "", subsection}, begin, size - text.size()});
    } else if (const std::string name = take_name(text); !name.empty()) {
      text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
      const bool assigned = text.starts_with('=');
      if (assigned) text.remove_prefix(1);
      GitConfigEntry entry{fmt::format("{}.{}", section, name), assigned ? take_value(text, '\n') : "true", subsection};
      entries.push_back({std::move(entry), begin, size - text.size()});
    } else {
      text.remove_prefix(1);
    }
  }
  return entries;
}

std::string escaped_for_config(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') escaped += '\\';
    escaped += letter == '\n' ? 'n' : letter;
  }
  return escaped;
}

std::string section_of(const std::string& key) { return key.substr(0, key.find('.')); }

std::string config_heading(const std::string& key, const std::string& subsection) {
  if (subsection.empty()) return fmt::format("[{}]\n", section_of(key));
  return fmt::format("[{} \"{}\"]\n", section_of(key), escaped_for_config(subsection));
}

std::string config_line(const std::string& key, const std::string& value) {
  const char* quote = value != trim(value) || value.find_first_of("#;\t\r\v\f") != std::string::npos ? "\"" : "";
  return fmt::format("\t{} = {}{}{}\n", key.substr(key.find('.') + 1), quote, escaped_for_config(value), quote);
}

}  // namespace

std::vector<GitConfigEntry> parse_git_config(std::string_view text, std::vector<std::string_view>* sources) {
  std::vector<GitConfigEntry> entries;
  for (WrittenEntry& written : written_entries(text)) {
    if (written.entry.key.ends_with('.')) continue;
    entries.push_back(std::move(written.entry));
    if (sources != nullptr) sources->push_back(text.substr(written.begin, written.end - written.begin));
  }
  return entries;
}

std::string format_git_config(const std::vector<GitConfigEntry>& entries) {
  std::string text;
  std::string heading;
  for (const auto& [key, value, subsection] : entries) {
    if (std::string own = config_heading(key, subsection); own != heading) text += heading = std::move(own);
    text += config_line(key, value);
  }
  return text;
}

std::string with_git_setting(std::string text, const std::string& key, const std::string& subsection,
                             const std::vector<std::string>& values) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  std::string lines;
  for (const std::string& value : values) lines += config_line(key, value);
  const std::vector<WrittenEntry> entries = written_entries(text);
  const bool has_key = std::ranges::any_of(entries, [&](const WrittenEntry& written) {
    return written.entry.key == key && written.entry.subsection == subsection;
  });
  // From the end, so that the positions hold.
  for (auto at = entries.rbegin(); at != entries.rend(); ++at) {
    const auto& [entry, begin, end] = *at;
    if (section_of(entry.key) != section_of(key) || entry.subsection != subsection) continue;
    const std::size_t next_line = std::min(text.find('\n', end), text.size() - 1) + 1;
    if (entry.key == key) {
      const std::size_t start = begin == 0 ? 0 : text.find_last_not_of(" \t", begin - 1) + 1;
      const bool follows_heading = start > 0 && text[start - 1] != '\n';
      text.replace(start, next_line - start, (follows_heading ? "\n" : "") + std::exchange(lines, ""));
    } else if (!has_key) {
      text.insert(next_line, std::exchange(lines, ""));
    } else if (entry.key.ends_with('.')) {
      const std::size_t next = std::min(text.find_first_not_of(" \t\r\n", end + 1), text.size());
      if (next == text.size() || text[next] == '[') text.erase(begin, next - begin);
    }
  }
  return lines.empty() ? text : text + config_heading(key, subsection) + lines;
}

std::string read_git_file(const fs::path& file) {
  try {
    return read_file(file, 1 << 20).value_or("");
  } catch (const Error&) {
    return {};  // git says what is wrong with it, when it is run
  }
}

}  // namespace banyan
