#include "sandbox/withheld_variables.h"

#include <fnmatch.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "sandbox/credentials.h"
#include "sandbox/tools/git_secrets.h"

namespace banyan {
namespace {

constexpr std::string_view git_key_prefix = "GIT_CONFIG_KEY_";
constexpr std::string_view git_value_prefix = "GIT_CONFIG_VALUE_";

/// A proxy's login is for the network to decide on, and an exported function is code.
bool is_never_withheld(const std::string& name) {
  static const RE2 names(R"((?i:(https?|all|ftp)_proxy)|BASH_FUNC_.*|PATH|GIT_CONFIG_KEY_\d+)");
  return RE2::FullMatch(name, names);
}

/// What may stay of a variable that holds a credential.
std::optional<std::string> rest_of_variable(const std::string& name, const std::string& value) {
  static const RE2 of_package_manager("(?i)(npm_config|pnpm_config|yarn|corepack|pip|uv|cargo|rustup)_.*|GOPROXY");
  static const RE2 of_java("(MAVEN|GRADLE|JAVA|JDK_JAVA|JAVA_TOOL|_JAVA|SBT)_(OPTS|OPTIONS|ARGS)");
  std::string rest = without_url_logins(value);
  if (RE2::FullMatch(name, of_java)) {
    std::vector<std::string> options;
    for (const auto option : split(rest, ' ')) {
      if (!holds_credential(option)) options.emplace_back(option);
    }
    // A quoted password may have spaces in it.
    if (rest.find_first_of("\"'") == std::string::npos) return join(options, " ");
  }
  if (RE2::FullMatch(name, of_package_manager) && !is_credential(name, rest)) return rest;
  return std::nullopt;
}

/// Git refuses to run if half of a pair is missing. Returns whether anything was taken out.
bool withhold_from_git_pair(std::string& key, std::string& value) {
  const std::size_t first = key.find('.');
  const std::size_t last = key.rfind('.');
  if (first == std::string::npos) return false;
  const std::string section = key.substr(0, first);
  const GitConfigEntry entry{section + key.substr(last), value,
                             first < last ? key.substr(first + 1, last - first - 1) : ""};
  const auto rest = without_git_secret(entry);
  if (rest == entry) return false;
  key = rest ? without_url_logins(key) : "banyan.withheld";
  value = rest ? rest->value : "";
  return true;
}

}  // namespace

bool matches_variable(const std::string& name, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.substr(0, pattern.find('=')).c_str(), name.c_str(), 0) == 0;
  });
}

std::vector<std::string> withhold_credentials(Environment& env, const SandboxPolicy& policy) {
  std::vector<std::string> passed = policy.settings.list("sandbox.variables");
  passed.insert(passed.end(), policy.own_variables.begin(), policy.own_variables.end());
  std::vector<std::string> withheld;
  std::vector<std::string> unset;
  for (auto& [name, value] : env) {
    if (is_never_withheld(name) || matches_variable(name, passed)) continue;
    if (name.starts_with(git_value_prefix)) {
      const auto key = env.find(std::string(git_key_prefix).append(name, git_value_prefix.size()));
      if (key != env.end()) {
        if (withhold_from_git_pair(key->second, value)) withheld.push_back(name);
        continue;
      }
    }
    if (!is_credential(name, value)) continue;
    withheld.push_back(name);
    if (auto rest = rest_of_variable(name, value)) {
      value = std::move(*rest);
    } else {
      unset.push_back(name);
    }
  }
  for (const std::string& name : unset) env.erase(name);
  return withheld;
}

std::vector<std::string> withheld_variables(const SandboxPolicy& policy) {
  Environment env = policy.caller.env;
  return policy.enabled ? withhold_credentials(env, policy) : std::vector<std::string>();
}

}  // namespace banyan
