#include "agent/own_keys.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "agent/builtin_profiles.h"
#include "agent/mcp_servers.h"
#include "base/shell.h"
#include "base/text.h"
#include "sandbox/caches.h"
#include "sandbox/directory_key.h"
#include "sandbox/plan.h"
#include "sandbox/withheld_variables.h"

namespace banyan {
namespace {

/// The words of all strings that could be a variable's name, as in `${NAME}`, `{env:NAME}` and `env_key = "NAME"`.
void add_variable_names(const json::value& value, std::vector<std::string>& names) {
  static const RE2 word(R"(\b([A-Z_][A-Z0-9_]*)\b)");
  if (value.is_object()) {
    for (const auto& entry : value.get_object()) add_variable_names(entry.value(), names);
  } else if (value.is_array()) {
    for (const auto& item : value.get_array()) add_variable_names(item, names);
  } else if (value.is_string()) {
    re2::StringPiece rest(value.get_string().data(), value.get_string().size());
    for (std::string name; RE2::FindAndConsume(&rest, word, &name);) names.push_back(name);
  }
}

std::vector<std::string> keys_of_agent(const std::string& agent, const std::vector<fs::path>& settings_files,
                                       const SandboxPolicy& policy) {
  const BuiltinProfile* builtin = find_builtin_profile(agent);
  std::vector<std::string> keys = builtin != nullptr ? builtin->keys : model_provider_keys();
  std::string own_key = agent + "_API_KEY";
  for (char& letter : own_key) letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  keys.push_back(own_key);
  std::ranges::move(policy.settings.list(fmt::format("agents.{}.variables", agent)), std::back_inserter(keys));

  bool on_bedrock = agent == "claude" && policy.caller.env.contains("CLAUDE_CODE_USE_BEDROCK");
  MountTable table({}, untrusted_paths(policy));
  for (const fs::path& file : settings_files) {
    const auto real = table.resolve(file);
    // A session must not name the variables that it would like.
    if (!real || !table.is_trusted(*real)) continue;
    const json::value settings = parse_agent_settings(*real);
    for (const char* part :
         {"mcpServers", "mcp_servers", "mcp", "model_providers", "modelProviders", "provider", "apiKeyHelper"}) {
      add_variable_names(member(settings, part), keys);
    }
    const json::value& of_project = member(member(settings, "projects"), policy.scope.active().path.native());
    add_variable_names(member(of_project, "mcpServers"), keys);
    on_bedrock = on_bedrock || object_at(settings, "env").contains("CLAUDE_CODE_USE_BEDROCK");
  }
  if (on_bedrock) keys.emplace_back("AWS_*");
  return keys;
}

/// Every agent runs its commands with `bash -c` or `zsh -c`, and those read a file first that a variable names. The
/// agents' own settings for this lost: they differ, some have none, and Claude's also changes its permissions.
void keep_from_shell(const std::vector<std::string>& names, const SandboxPolicy& policy, AgentLaunch& launch) {
  Environment& env = launch.command.env;
  // A script that starts the agent is read by bash too, but is not given as a string.
  std::string script =
      "if [ -n \"${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}\" ]; then\n  unset BASH_ENV ZDOTDIR";
  for (const std::string& name : names) script += ' ' + shell_word(name);
  for (const char* name : {"BASH_ENV", "ZDOTDIR"}) {
    if (env.contains(name)) script += fmt::format("\n  export {}={}", name, shell_word(env[name]));
  }
  script += R"(
  if [ -n "${ZSH_VERSION-}" ]; then banyan_own=${ZDOTDIR-$HOME}/.zshenv; else banyan_own=${BASH_ENV-}; fi
  if [ -r "$banyan_own" ]; then . "$banyan_own"; fi
  unset banyan_own
fi
)";
  const fs::path folder =
      private_directory(private_files(policy.directories) / directory_key(fs::path(script) / "shell"));
  if (read_file(folder / ".zshenv") != script) replace_file(folder / ".zshenv", script);
  const fs::path shown = "/run/banyan/shell";
  launch.grants.push_back({Grant::Kind::read, shown, folder});
  env["BASH_ENV"] = shown / ".zshenv";
  env["ZDOTDIR"] = shown;
  // A first bash whose input is a socket takes itself to be started by sshd, and skips BASH_ENV.
  if (leading_number(variable(env, "SHLVL")) < 1) env["SHLVL"] = "1";
}

}  // namespace

void give_own_keys(const std::string& agent, const std::vector<fs::path>& settings_files, const SandboxPolicy& policy,
                   AgentLaunch& launch) {
  static const RE2 shell_name(R"([A-Za-z_]\w*)");
  const std::vector<std::string> keys = keys_of_agent(agent, settings_files, policy);
  std::vector<std::string> names = withheld_variables(policy);
  std::erase_if(names, [&](const std::string& name) { return !matches_variable(name, keys); });
  launch.own_variables.insert(launch.own_variables.end(), names.begin(), names.end());
  std::erase_if(names, [](const std::string& name) { return !RE2::FullMatch(name, shell_name); });
  // An added agent may itself be started by `bash -c`.
  if (!names.empty() && find_builtin_profile(agent) != nullptr) keep_from_shell(names, policy, launch);
}

}  // namespace banyan
