#include "settings/settings.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "settings/keys.h"
#include "settings/toml.h"

namespace banyan {
namespace {

using SettingValues = std::map<std::string, Settings::Value>;

class SettingsFile {
 public:
  SettingsFile(std::string name, std::span<const SettingKey> keys) : name_(std::move(name)), keys_(keys) {}

  toml::table parse(std::string_view text) const {
    try {
      return parse_toml(text);
    } catch (const toml::parse_error& error) {
      throw at(error.source(), std::string(error.description()), "The file must be TOML, saved as UTF-8.");
    }
  }

  void collect(const toml::node& node, const std::string& key, SettingValues& values) const {
    if (const auto* table = node.as_table()) {
      for (const auto& [name, child] : *table) {
        collect(child, key.empty() ? std::string(name) : fmt::format("{}.{}", key, name.str()), values);
      }
      return;
    }
    Settings::Value value = checked(node, key);
    auto* earlier = values.contains(key) ? std::get_if<std::vector<std::string>>(&values[key]) : nullptr;
    if (earlier != nullptr) {
      std::ranges::copy(std::get<std::vector<std::string>>(value), std::back_inserter(*earlier));
    } else {
      values[key] = std::move(value);
    }
  }

  Error at(const toml::source_region& place, const std::string& problem, std::string hint = {}) const {
    return {ErrorKind::failed, fmt::format("{}:{}: {}", name_, place.begin.line, problem), std::move(hint)};
  }

 private:
  Settings::Value checked(const toml::node& node, const std::string& key) const {
    const auto known = std::ranges::find_if(keys_, [&](const SettingKey& candidate) {
      return fnmatch(std::string(candidate.pattern).c_str(), key.c_str(), 0) == 0;
    });
    if (known == keys_.end()) {
      std::vector<std::string> names;
      for (const auto& candidate : keys_) names.emplace_back(candidate.pattern);
      throw at(node.source(), "unknown setting " + key, "This file takes: " + join(names, ", ") + ".");
    }
    if (known->type == SettingType::flag && node.is_boolean()) return node.ref<bool>();
    if (known->type == SettingType::number && node.is_integer()) return node.ref<std::int64_t>();
    if (known->type == SettingType::text && node.is_string()) return node.ref<std::string>();
    const auto* array = node.as_array();
    if (known->type == SettingType::list && array != nullptr &&
        (array->empty() || array->is_homogeneous<std::string>())) {
      std::vector<std::string> items;
      for (const auto& item : *array) items.push_back(item.ref<std::string>());
      return items;
    }
    constexpr std::array expected{"true or false", "a whole number", "a string", "a list of strings"};
    throw at(node.source(), fmt::format("{} must be {}", key, expected.at(static_cast<std::size_t>(known->type))));
  }

  std::string name_;
  std::span<const SettingKey> keys_;
};

}  // namespace

Settings Settings::of_user(const Directories& directories, const std::string& workspace_name) {
  const SettingsFile file(directories.settings_file(), user_setting_keys());
  toml::table general = file.parse(read_file(directories.settings_file(), 1 << 20).value_or(""));
  toml::table by_workspace;
  if (auto* table = general["workspaces"].as_table()) {
    by_workspace = std::move(*table);
    general.erase("workspaces");
  }
  Settings settings;
  settings.workspace_ = workspace_name;
  file.collect(general, "", settings.values_);
  for (const auto& [name, table] : by_workspace) {
    SettingValues of_another;
    file.collect(table, "", name == workspace_name ? settings.values_ : of_another);
  }
  return settings;
}

std::vector<std::string> workspaces_in_settings(const Directories& directories) {
  std::vector<std::string> names;
  try {
    const toml::table all = parse_toml(read_file(directories.settings_file(), 1 << 20).value_or(""));
    if (const auto* tables = all["workspaces"].as_table()) {
      for (const auto& [name, table] : *tables) names.emplace_back(name.str());
    }
  } catch (const toml::parse_error&) {
    return {};  // whatever needs a setting reports it
  }
  return names;
}

Settings Settings::of_project(std::string_view text, const std::string& file_name) {
  const SettingsFile file(file_name, project_setting_keys());
  Settings settings;
  file.collect(file.parse(text), "", settings.values_);
  return settings;
}

template <class T>
std::optional<T> Settings::get(const std::string& key) const {
  const auto found = values_.find(key);
  return found != values_.end() ? std::optional(std::get<T>(found->second)) : std::nullopt;
}

std::optional<bool> Settings::flag(const std::string& key) const { return get<bool>(key); }
std::optional<std::int64_t> Settings::number(const std::string& key) const { return get<std::int64_t>(key); }
std::optional<std::string> Settings::text(const std::string& key) const { return get<std::string>(key); }

std::int64_t Settings::positive(const std::string& key, std::int64_t otherwise, std::int64_t largest) const {
  const std::int64_t value = number(key).value_or(otherwise);
  if (value >= 1 && value <= largest) return value;
  throw Error(ErrorKind::failed, fmt::format("the setting {} must be from 1 to {}", key, largest));
}

std::vector<std::string> Settings::list(const std::string& key) const {
  return get<std::vector<std::string>>(key).value_or(std::vector<std::string>());
}

}  // namespace banyan
