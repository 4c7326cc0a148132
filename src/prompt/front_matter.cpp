#include "prompt/front_matter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "settings/yaml.h"

namespace banyan {
namespace {

constexpr std::array<std::string_view, 8> front_matter_keys{
    "name", "description", "paths", "globs", "applyTo", "alwaysApply", "trigger", "disable-model-invocation"};

/// The key that a line begins with, if it does.
std::string_view front_matter_key(std::string_view line) {
  const std::size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-");
  return end != std::string_view::npos && line[end] == ':' ? line.substr(0, end) : std::string_view();
}

std::string yaml_string(std::string_view text) {
  std::string quoted = "'";
  for (const char byte : text) quoted.append(byte == '\'' ? 2 : 1, byte);
  return quoted + '\'';
}

/// Cursor writes `globs: *.ts` and `description: Use: sparingly`, which are not YAML until they are quoted.
/// What other keys hold, such as `argument-hint: [a] [b]`, is left out.
std::string with_values_quoted(const std::vector<std::string_view>& lines) {
  std::string yaml;
  bool is_known = true;
  for (const std::string_view line : lines) {
    const std::string_view key = front_matter_key(line);
    if (!key.empty()) is_known = std::ranges::count(front_matter_keys, key) > 0;
    if (!is_known) {
      yaml += '\n';
      continue;
    }
    const bool is_item = trim(line).starts_with("- ");
    const std::size_t start = is_item ? line.find('-') + 1 : key.size() + 1;
    std::string_view value = trim(line.substr(std::min(start, line.size())));
    bool quote = key == "description" && value.find_first_of("|>\"'") != 0;
    if (is_item) quote = value.find_first_of("*{!") == 0;
    if (key == "globs" || key == "paths" || key == "applyTo") {
      value = trim(value.substr(0, value.find(" #")));
      const bool is_list = value.starts_with('[') && value.ends_with(']');
      if (is_list) value = value.substr(1, value.size() - 2);
      quote = is_list || !value.starts_with('[');
    }
    yaml +=
        quote && !value.empty() ? fmt::format("{} {}", line.substr(0, start), yaml_string(value)) : std::string(line);
    yaml += '\n';
  }
  return yaml;
}

YAML::Node load_front_matter(const std::vector<std::string_view>& lines) {
  try {
    return parse_yaml(join({lines.begin(), lines.end()}, "\n"));
  } catch (const YAML::Exception&) {
    const YAML::Node known = parse_yaml(with_values_quoted(lines));
    return known.IsNull() ? YAML::Node(YAML::NodeType::Map) : known;
  }
}

/// Splits at the commas outside braces.
void add_patterns(std::string_view list, std::vector<std::string>& patterns) {
  int depth = 0;
  for (std::size_t start = 0, at = 0; at <= list.size(); ++at) {
    if (at < list.size()) {
      depth += static_cast<int>(list[at] == '{') - static_cast<int>(list[at] == '}');
      if (list[at] != ',' || depth > 0) continue;
    }
    std::string_view pattern = trim(list.substr(start, at - start));
    if (pattern.size() >= 2 && pattern.find_first_of("\"'") == 0 && pattern.back() == pattern.front()) {
      pattern = pattern.substr(1, pattern.size() - 2);
    }
    if (!pattern.empty()) patterns.emplace_back(pattern);
    start = at + 1;
  }
}

std::string scalar_of(const YAML::Node& node, std::string_view key) {
  if (!node || node.IsNull()) return {};
  if (!node.IsScalar()) {
    throw Error(ErrorKind::failed, fmt::format("line {}: {} must be text", node.Mark().line + 2, key));
  }
  std::string text(trim(node.Scalar()));
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::optional<bool> switch_of(const YAML::Node& keys, const char* key) {
  const YAML::Node node = keys[key];
  if (!node || node.IsNull()) return std::nullopt;
  if (bool value = false; YAML::convert<bool>::decode(node, value)) return value;
  throw Error(ErrorKind::failed, fmt::format("line {}: {} must be true or false", node.Mark().line + 2, key));
}

Document document_of(const YAML::Node& keys) {
  Document document{scalar_of(keys["name"], "name"), scalar_of(keys["description"], "description")};
  for (const char* key : {"paths", "globs", "applyTo"}) {
    const YAML::Node value = keys[key];
    if (!value || value.IsNull()) continue;
    if (!document.paths) document.paths.emplace();
    if (value.IsSequence()) {
      for (const YAML::Node& item : value) add_patterns(scalar_of(item, key), *document.paths);
    } else {
      add_patterns(scalar_of(value, key), *document.paths);
    }
  }
  document.always_apply = switch_of(keys, "alwaysApply");
  // Windsurf keeps the patterns of a rule that has been given another trigger.
  if (const YAML::Node trigger = keys["trigger"]; trigger && trigger.IsScalar()) {
    const std::string& when = trigger.Scalar();
    if (when == "manual" || when == "model_decision") document.paths.emplace();
    if (when == "always_on" || when == "glob") document.always_apply = when == "always_on";
  }
  document.for_model = !switch_of(keys, "disable-model-invocation").value_or(false);
  return document;
}

}  // namespace

Document parse_document(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto is_fence = [](std::string_view line) { return line.starts_with("---") && trim(line) == "---"; };
  if (lines.empty() || !is_fence(lines.front())) return {.body = std::string(trim(text))};
  const auto close = std::find_if(lines.begin() + 1, lines.end(), is_fence);
  const std::vector<std::string_view> head(lines.begin() + 1, close);
  // Without a key, the dashes are Markdown's horizontal rule.
  const auto first =
      std::ranges::find_if(head, [](auto line) { return !trim(line).empty() && !line.starts_with('#'); });
  if (first == head.end() || front_matter_key(trim(*first)).empty()) return {.body = std::string(trim(text))};
  if (close == lines.end()) throw Error(ErrorKind::failed, "the front matter has no closing ---");
  try {
    const YAML::Node keys = load_front_matter(head);
    if (!keys.IsMap()) throw Error(ErrorKind::failed, "the front matter is not a list of `key: value` lines");
    Document document = document_of(keys);
    document.body = trim(text.substr(static_cast<std::size_t>(close->data() - text.data()) + close->size()));
    return document;
  } catch (const YAML::Exception& error) {
    throw Error(ErrorKind::failed,
                fmt::format("line {}: the front matter is not YAML: {}", error.mark.line + 2, error.msg));
  }
}

}  // namespace banyan
