#pragma once

#include <span>
#include <string_view>

namespace banyan {

/// In the order of `Settings::Value`.
enum class SettingType { flag, number, text, list };

struct SettingKey {
  std::string_view pattern;  // `*` stands for a name of the user's choice
  SettingType type;
};

std::span<const SettingKey> user_setting_keys();
std::span<const SettingKey> project_setting_keys();

}  // namespace banyan
