#pragma once

#include "sandbox/tools/setting_filter.h"

// Each writes a file of settings again, with what the filter lets pass. Comments go, since old tokens lie in those.
// They throw if the text cannot be understood.
namespace banyan {

using SettingFormat = std::string (*)(std::string_view text, SettingFilter& filter);

/// `KEY=VALUE` on each line, as in .npmrc and Go's env.
std::string filter_assignments(std::string_view text, SettingFilter& filter);
std::string filter_yarnrc(std::string_view text, SettingFilter& filter);
std::string filter_pip_conf(std::string_view text, SettingFilter& filter);
/// A credential is left empty, since a Gradle build fails on a property that it names and that is missing.
std::string filter_properties(std::string_view text, SettingFilter& filter);
/// Groovy, Kotlin or shell: strings that are given to something with a credential's name are left empty.
std::string filter_script(std::string_view text, SettingFilter& filter);

std::string filter_toml(std::string_view text, SettingFilter& filter);
std::string filter_yaml(std::string_view text, SettingFilter& filter);
std::string filter_maven_xml(std::string_view text, SettingFilter& filter);

}  // namespace banyan
