#include <fmt/format.h>
#include <re2/re2.h>

#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/credentials.h"
#include "sandbox/tools/setting_formats.h"
#include "settings/toml.h"
#include "settings/yaml.h"

namespace banyan {
namespace {

/// False if the node must go.
bool filter_toml_node(toml::node& node, std::string_view key, SettingFilter& filter) {
  if (auto* table = node.as_table()) {
    for (auto entry = table->begin(); entry != table->end();) {
      // Cargo's `[env]` has `NAME = { value = "..." }`, and an alias may be called anything.
      const bool is_value = entry->first == "value";
      const std::string_view name = is_value ? key : key == "alias" ? std::string_view() : entry->first.str();
      const bool kept = filter_toml_node(entry->second, name, filter);
      if (!kept && is_value) return false;
      entry = kept ? std::next(entry) : table->erase(entry);
    }
  } else if (auto* array = node.as_array()) {
    for (auto item = array->begin(); item != array->end();) {
      item = filter_toml_node(*item, key, filter) ? item + 1 : array->erase(item);
    }
  } else if (auto* text = node.as_string()) {
    auto passed = filter.pass(key, text->get());
    if (!passed) return false;
    text->get() = std::move(*passed);
  }
  return true;
}

class YamlFilter {
 public:
  explicit YamlFilter(SettingFilter& filter) : filter_(filter) {}

  std::optional<YAML::Node> copy(const YAML::Node& node, std::string_view key, int depth = 0) {
    // Aliases can make a small file endless.
    if (depth > 64 || ++nodes_ > 100'000) throw Error(ErrorKind::refused, "it is too large");
    if (node.IsScalar()) {
      const auto passed = filter_.pass(key.substr(key.rfind(':') + 1), node.Scalar());
      return passed ? std::optional(YAML::Node(*passed)) : std::nullopt;
    }
    YAML::Node copied(node.Type());
    for (const auto& entry : node) {
      const std::string name = node.IsMap() ? entry.first.Scalar() : std::string(key);
      const auto child = copy(node.IsMap() ? entry.second : static_cast<const YAML::Node&>(entry), name, depth + 1);
      if (child && node.IsMap()) copied[without_url_logins(name)] = *child;
      if (child && !node.IsMap()) copied.push_back(*child);
    }
    return copied;
  }

 private:
  SettingFilter& filter_;
  int nodes_ = 0;
};

}  // namespace

std::string filter_toml(std::string_view text, SettingFilter& filter) {
  toml::table table = parse_toml(text);
  filter_toml_node(table, "", filter);
  std::ostringstream copy;
  copy << table << '\n';
  return copy.str();
}

std::string filter_yaml(std::string_view text, SettingFilter& filter) {
  const YAML::Node original = parse_yaml(std::string(without_bom(text)));
  if (!original.IsMap()) return {};
  return YAML::Dump(YamlFilter(filter).copy(original, "").value()) + '\n';
}

std::string filter_maven_xml(std::string_view text, SettingFilter& filter) {
  static const RE2 comment(R"((?s)(<!\[CDATA\[.*?\]\]>)|<!--.*?-->)", RE2::Latin1);
  static const RE2 leaf(R"((?s)(.*?<([\w.:-]+)(?:\s[^<>]*[^<>/]|\s)?>)((?:<!\[CDATA\[.*?\]\]>|[^<])*)(</))",
                        RE2::Latin1);
  if (looks_binary(text)) throw Error(ErrorKind::refused, "it is not UTF-8");
  std::string plain(without_bom(text));
  RE2::GlobalReplace(&plain, comment, "\\1");
  std::string copy;
  bool in_server = false;
  re2::StringPiece rest(plain);
  for (std::string markup, name, value, close; RE2::Consume(&rest, leaf, &markup, &name, &value, &close);) {
    if (markup.find("servers>") != std::string::npos) {
      in_server = markup.rfind("</servers>") != markup.rfind("servers>") - 2;
    }
    // That of an HTTP header.
    if (in_server && name == "value") name = "token";
    copy += fmt::format("{}{}{}", markup, filter.pass(name, std::string(trim(value))).value_or(""), close);
  }
  return copy.append(rest.data(), rest.size());
}

}  // namespace banyan
