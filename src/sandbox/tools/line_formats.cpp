#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.h"
#include "sandbox/credentials.h"
#include "sandbox/tools/setting_formats.h"

namespace banyan {
namespace {

/// Without line ends, blank lines and those that begin with one of the comment marks.
std::vector<std::string> setting_lines(std::string_view text, std::string_view comment_marks) {
  std::vector<std::string> lines;
  for (std::string_view line : split(without_bom(text), '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string_view content = trim(line);
    if (!content.empty() && comment_marks.find(content.front()) == std::string_view::npos) lines.emplace_back(line);
  }
  return lines;
}

/// Of `//host/:_authToken` and `@scope:registry`, the part that says what the setting is.
std::string_view name_after_registry(std::string_view key) { return key.substr(key.rfind(':') + 1); }

/// `line_form` gives the key, what leads up to the value, the value, and what closes it.
std::string filter_lines(std::string_view text, const RE2& line_form, SettingFilter& filter) {
  static const RE2 comment(R"(\s+[#;].*)", RE2::Latin1);
  std::string copy;
  for (std::string line : setting_lines(text, "#;")) {
    if (line.find('"') == std::string::npos) RE2::Replace(&line, comment, "");
    std::string start;
    std::string key;
    std::string value;
    std::string end;
    if (!RE2::FullMatch(line, line_form, &start, &key, &value, &end)) {
      if (filter.pass(trim(line), line)) copy += without_url_logins(line) + '\n';
    } else if (const auto passed = filter.pass(name_after_registry(key), value)) {
      copy += fmt::format("{}{}{}\n", without_url_logins(start), *passed, end);
    }
  }
  return copy;
}

std::size_t indent_of(const std::string& line) { return line.find_first_not_of(" \t"); }

}  // namespace

std::string filter_assignments(std::string_view text, SettingFilter& filter) {
  static const RE2 form(R"re((\s*"?([^=]*?)"?(?:\[\])?\s*=\s*["']?)(.*?)(?:(["'])(?:\s+[#;][^"']*)?)?\s*)re",
                        RE2::Latin1);
  return filter_lines(text, form, filter);
}

std::string filter_yarnrc(std::string_view text, SettingFilter& filter) {
  static const RE2 form(R"re((\s*"?([^\s"]+?)"?:?\s+"?)(.*?)(?:(")(?:\s*#[^"]*)?)?\s*)re", RE2::Latin1);
  return filter_lines(text, form, filter);
}

std::string filter_pip_conf(std::string_view text, SettingFilter& filter) {
  std::string copy;
  std::string key;
  std::size_t key_indent = 0;
  bool key_kept = false;
  for (const std::string& line : setting_lines(text, "#;")) {
    const std::size_t separator = line.find_first_of("=:");
    // A value goes on in the lines that are indented further than its key.
    if (!key.empty() && indent_of(line) > key_indent) {
      const auto passed = filter.pass(key, std::string(trim(line)));
      if (passed && key_kept) copy += fmt::format("    {}\n", *passed);
    } else if (trim(line).starts_with('[') || separator == std::string::npos) {
      key.clear();
      if (trim(line).starts_with('[')) copy += fmt::format("{}]\n", trim(line.substr(0, line.find(']'))));
    } else {
      key = trim(line.substr(0, separator));
      std::ranges::replace(key, '_', '-');
      key_indent = indent_of(line);
      const auto passed = filter.pass(key, std::string(trim(line.substr(separator + 1))));
      key_kept = passed.has_value();
      if (passed) copy += fmt::format("{} = {}\n", key, *passed);
    }
  }
  return copy;
}

std::string filter_properties(std::string_view text, SettingFilter& filter) {
  static const RE2 comment(R"((?m)^[ \t]*[#!].*\\\r?$)", RE2::Latin1);
  static const RE2 continuation(R"(((?:^|[^\\])(?:\\\\)*)\\\r?\n[ \t]*)", RE2::Latin1);
  static const RE2 form(R"(\s*((?:\\.|[^\s=:\\])*)\s*[=:]?\s*(.*))", RE2::Latin1);
  static const RE2 escaped_separator(R"(\\([:=]))", RE2::Latin1);
  std::string joined(without_bom(text));
  RE2::GlobalReplace(&joined, comment, "");
  RE2::GlobalReplace(&joined, continuation, "\\1");
  std::string copy;
  for (const std::string& line : setting_lines(joined, "#!")) {
    std::string key;
    std::string value;
    RE2::FullMatch(line, form, &key, &value);
    // Java saves a URL as `https\://`.
    std::string plain = value;
    RE2::GlobalReplace(&plain, escaped_separator, "\\1");
    const auto passed = filter.pass(key, plain);
    copy += fmt::format("{}={}\n", key, passed == plain ? value : passed.value_or(""));
  }
  return copy;
}

std::string filter_script(std::string_view text, SettingFilter& filter) {
  static const RE2 string_form(R"re((.*?)(?:"((?:\\.|[^"\\])*)"|'([^']*)'))re", RE2::Latin1);
  static const RE2 last_name(R"(([\w.]+)\W*$)", RE2::Latin1);
  std::string copy;
  for (const std::string& line : setting_lines(text, "#")) {
    if (trim(line).starts_with("//")) continue;
    std::string kept;
    std::string name;  // of what the next string is given to
    re2::StringPiece rest(line);
    for (std::string code, quoted, literal; RE2::Consume(&rest, string_form, &code, &quoted, &literal);) {
      const char quote = *(rest.data() - 1);
      const std::string value = quoted + literal;
      RE2::PartialMatch(code, last_name, &name);
      // The value of `HttpHeaderCredentials`.
      const auto passed = filter.pass(name == "value" ? "token" : name, value);
      kept += fmt::format("{0}{1}{2}{1}", code, quote, passed.value_or(""));
      // In `setProperty("password", "...")`, one string names the next.
      name = value;
    }
    const std::string tail(rest.data(), rest.size());
    const auto passed = filter.pass("", tail);
    // Code such as `password = lookUp()` must stay, and a shell's bare `PASSWORD=x` must not.
    const bool is_code = tail.find(" = ") != std::string::npos || !kept.empty();
    copy += kept + (is_code && !passed ? tail.substr(0, tail.find("//")) : passed.value_or("")) + '\n';
  }
  return copy;
}

}  // namespace banyan
