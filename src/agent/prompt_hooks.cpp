#include "agent/prompt_hooks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/shell.h"
#include "git/binary_reader.h"
#include "git/objects/id_hasher.h"

namespace banyan {
namespace {

/// A prompt goes ahead once its hook has timed out, so this is longer than any checkpoint.
constexpr int hook_timeout_s = 600;

std::vector<std::string> claude_hooks(const std::vector<std::string>& argv, const std::string& command,
                                      const std::string& run, const SandboxPolicy& policy) {
  json::object hooks;
  for (const std::string_view event : {"UserPromptSubmit", "PreToolUse", "Stop", "StopFailure", "Notification"}) {
    json::object group;
    group["hooks"].emplace_array().emplace_back(
        json::object{{"type", "command"}, {"command", command}, {"timeout", hook_timeout_s}});
    if (event == "Notification") group["matcher"] = "idle_prompt";
    hooks[event].emplace_array().emplace_back(std::move(group));
  }
  const std::string settings = public_json(json::object{{"hooks", std::move(hooks)}});
  const auto names_settings = [](const std::string& word) {
    return word == "--settings" || word.starts_with("--settings=");
  };
  if (std::ranges::none_of(argv, names_settings)) return {"--settings=" + settings};

  // Claude heeds only one such option, so beside the user's the hooks go in as a plugin.
  const fs::path plugin = policy.session_socket.parent_path() / run;
  replace_file(private_directory(plugin / ".claude-plugin") / "plugin.json", R"({"name":"banyan"})");
  replace_file(private_directory(plugin / "hooks") / "hooks.json", settings);
  return {"--plugin-dir=" + confined_socket(policy, plugin).string()};
}

std::string sha256_of(std::string_view text) { return hex_of(IdHasher(SHA256_DIGEST_LENGTH).add(text).finish()); }

/// Codex runs a hook only if its hash is on record as trusted. Giving those of these hooks leaves all others to be
/// reviewed, which its option to bypass trust would not.
std::vector<std::string> codex_hooks(const std::string& command) {
  struct CodexEvent {
    std::string_view name;
    std::string_view key;
    int timeout_s = hook_timeout_s;
  };
  constexpr int longest_for_interrupt_s = 3;
  const std::string quoted = public_json(json::string(command));  // a TOML string too
  std::vector<std::string> arguments;
  std::vector<std::string> trusted;
  for (const auto& [name, key, timeout_s] : {CodexEvent{"UserPromptSubmit", "user_prompt_submit"},
                                             {"PreToolUse", "pre_tool_use"},
                                             {"Stop", "stop"},
                                             {"Interrupt", "interrupt", longest_for_interrupt_s}}) {
    arguments.insert(arguments.end(),
                     {"-c", fmt::format(R"(hooks.{}=[{{hooks=[{{type="command",command={},timeout={}}}]}}])", name,
                                        quoted, timeout_s)});
    const std::string identity =
        fmt::format(R"({{"event_name":"{}","hooks":[{{"async":false,"command":{},"timeout":{},"type":"command"}}]}})",
                    key, quoted, timeout_s);
    trusted.push_back(
        fmt::format(R"("/<session-flags>/config.toml:{}:0:0"={{trusted_hash="sha256:{}"}})", key, sha256_of(identity)));
  }
  arguments.insert(arguments.end(), {"-c", fmt::format("hooks.state={{{}}}", fmt::join(trusted, ","))});
  return arguments;
}

}  // namespace

std::vector<std::string> prompt_hook_arguments(const std::vector<std::string>& argv, const std::string& run,
                                               const SandboxPolicy& policy) {
  const std::string program = fs::path(argv.at(0)).filename();
  const std::string command =
      fmt::format("{} {} {}", shell_word(confined_executable(policy).native()), hook_argument, run);
  if (program == "claude") return claude_hooks(argv, fmt::format("{} {}", command, follow_argument), run, policy);
  return program == "codex" ? codex_hooks(command) : std::vector<std::string>();
}

}  // namespace banyan
