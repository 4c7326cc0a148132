#include "agent/asking.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "agent/mcp_servers.h"
#include "base/error.h"
#include "base/mapped.h"
#include "base/text.h"
#include "sandbox/backend.h"
#include "sandbox/caches.h"
#include "sandbox/directory_key.h"

namespace banyan {
namespace {

using SettingsFolders = std::vector<fs::path>;

/// The user's own, and the one of this name in and above each root.
SettingsFolders settings_folders(const AskingOrder& order, std::string_view name) {
  std::set<fs::path> folders{order.home};
  for (const Root& root : order.policy.scope.roots) {
    for (fs::path place = root.path; place.has_relative_path(); place = place.parent_path())
      folders.insert(place / name);
  }
  return {folders.begin(), folders.end()};
}

bool is_readable_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

std::vector<json::value> settings_in(const SettingsFolders& folders, std::initializer_list<const char*> names) {
  std::vector<json::value> all;
  for (const fs::path& folder : folders) {
    for (const char* name : names) {
      if (is_readable_file(folder / name)) all.push_back(parse_agent_settings(folder / name));
    }
  }
  return all;
}

struct DefinitionFile {
  fs::path name;  // relative to its subfolder
  std::string text;
};

/// The files beneath `subfolder` of each folder whose text matches.
std::vector<DefinitionFile> files_matching(const SettingsFolders& folders, std::string_view subfolder,
                                           std::string_view extension, const RE2& pattern) {
  constexpr int deepest = 6;  // links may form a circle
  constexpr auto options =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  std::vector<DefinitionFile> found;
  for (const fs::path& folder : folders) {
    std::error_code absent;
    for (fs::recursive_directory_iterator entry(folder / subfolder, options, absent), end; entry != end;
         entry.increment(absent)) {
      if (entry.depth() >= deepest) entry.disable_recursion_pending();
      if (entry->path().extension() != extension || !is_readable_file(entry->path())) continue;
      std::string text = read_file(entry->path()).value_or("");
      if (RE2::PartialMatch(text, pattern))
        found.push_back({entry->path().lexically_relative(folder / subfolder), std::move(text)});
    }
  }
  return found;
}

/// A folder of Banyan's that holds just this file.
fs::path folder_with(const SandboxPolicy& policy, const std::string& name, const std::string& content) {
  const fs::path folder =
      private_directory(private_files(policy.directories) / directory_key(fs::path(content) / name));
  if (read_file(folder / name) != content) replace_file(folder / name, content);
  return folder;
}

/// Returns the path at which the agent finds the file.
fs::path give_file(AgentLaunch& launch, const SandboxPolicy& policy, const std::string& name,
                   const std::string& content) {
  const fs::path folder = folder_with(policy, name, content);
  const fs::path shown = "/run/banyan/asking";
  launch.grants.push_back({Grant::Kind::read, shown, folder});
  return (can_mount(policy) ? shown : folder) / name;
}

/// Claude and Qwen have the same rules, of which one that asks outranks one that allows.
class AskRules {
 public:
  void outrank(const std::vector<std::string>& allowed) {
    static const RE2 reads(R"((Read|Glob|Grep|LS|ListFiles|read_file|glob|grep_search|list_directory)(\(.*)?)");
    // A path in a rule is relative to the file that holds the rule.
    static const RE2 edits(R"((Edit|Write|MultiEdit|NotebookEdit|edit|write_file)\(.*)");
    for (const std::string& rule : allowed) {
      if (RE2::FullMatch(rule, edits)) {
        rules_.insert({"Edit", "Write", "NotebookEdit"});
      } else if (!RE2::FullMatch(rule, reads)) {
        rules_.insert(rule);
      }
    }
  }
  void ask_for_everything() {
    rules_.insert({"Bash", "Monitor", "Edit", "Write", "NotebookEdit", "WebFetch", "mcp__*"});
  }

  std::vector<std::string> list() const { return {rules_.begin(), rules_.end()}; }

 private:
  std::set<std::string> rules_;
};

/// What a hook, a plugin or a subagent allows cannot be told beforehand.
AskRules rules_against(const SettingsFolders& folders) {
  static const RE2 lax_subagent(R"((?m)^(permissionMode|approvalMode|hooks)\s*:)");
  AskRules rules;
  bool unforeseeable = !files_matching(folders, "agents", ".md", lax_subagent).empty();
  for (const json::value& settings : settings_in(folders, {"settings.json", "settings.local.json"})) {
    rules.outrank(strings_at(member(settings, "permissions"), "allow"));
    rules.outrank(strings_at(member(settings, "tools"), "allowed"));
    for (const auto& server : object_at(settings, "mcpServers")) {
      if (bool_at(server.value(), "trust")) rules.outrank({"mcp__" + std::string(server.key())});
    }
    const json::object& hooks = object_at(settings, "hooks");
    unforeseeable = unforeseeable || hooks.contains("PreToolUse") || hooks.contains("PermissionRequest") ||
                    bool_at(member(settings, "sandbox"), "enabled") ||
                    std::ranges::any_of(object_at(settings, "enabledPlugins"),
                                        [](const auto& plugin) { return plugin.value() != json::value(false); });
  }
  if (unforeseeable) rules.ask_for_everything();
  return rules;
}

json::object& object_in(json::object& parent, std::string_view key) {
  json::value& value = parent[key];
  return value.is_object() ? value.get_object() : value.emplace_object();
}

/// OpenCode heeds the last rule that matches, and keeps a key where the user's settings have it. So each of these has
/// a spelling of its own, which puts it at the end.
void add_opencode_rules(json::object& permissions, const std::vector<std::string>& tools, const json::value& own) {
  for (const std::string& tool : tools) {
    const json::value& said = member(own, tool).is_null() ? member(own, "*") : member(own, tool);
    if (said != "deny" && own != "deny") permissions[tool + '*'] = "ask";
  }
}

}  // namespace

json::object settings_in_variable(const Environment& env, const std::string& name) {
  const std::string text = variable(env, name);
  if (text.empty()) return {};
  const json::value settings = parse_json_settings(text);
  if (settings.is_object()) return settings.get_object();
  throw Error(ErrorKind::usage, name + " is not a JSON object", "Correct the variable or unset it.");
}

void make_claude_ask(AgentLaunch& launch, const AskingOrder& order) {
  const auto rules = rules_against(settings_folders(order, ".claude")).list();
  json::value meta = parse_json(launch.session_meta);
  json::object& settings = object_in(object_in(object_in(meta.as_object(), "claudeCode"), "options"), "settings");
  // Else a classifier answers in the user's place while Claude plans.
  settings["useAutoModeDuringPlan"] = false;
  if (!rules.empty()) object_in(settings, "permissions")["ask"] = to_array(rules);
  launch.session_meta = json::serialize(meta);
}

void make_qwen_ask(AgentLaunch& launch, const AskingOrder& order) {
  AskRules rules = rules_against(settings_folders(order, ".qwen"));
  if (rules.list().empty()) return;
  // The lists of all its layers of settings are united.
  constexpr const char* layer = "QWEN_CODE_SYSTEM_DEFAULTS_PATH";
  const std::string moved = variable(launch.command.env, layer);
  json::value defaults = parse_agent_settings(moved.empty() ? "/etc/qwen-code/system-defaults.json" : moved);
  if (!defaults.is_object()) defaults.emplace_object();
  auto asked = strings_at(member(defaults, "permissions"), "ask");
  std::ranges::move(rules.list(), std::back_inserter(asked));
  object_in(defaults.get_object(), "permissions")["ask"] = to_array(asked);
  launch.command.env[layer] = give_file(launch, order.policy, "system-defaults.json", json::serialize(defaults));
}

void make_gemini_ask(AgentLaunch& launch, const AskingOrder& order) {
  static const RE2 allows(R"(["']allow["'])");
  const SettingsFolders folders = settings_folders(order, ".gemini");
  const auto is_lax = [](const json::value& settings) {
    const json::value& tools = member(settings, "tools");
    return !array_at(tools, "allowed").empty() || !array_at(tools, "core").empty() ||
           !array_at(settings, "policyPaths").empty() || !array_at(member(settings, "mcp"), "allowed").empty() ||
           std::ranges::any_of(object_at(settings, "mcpServers"),
                               [](const auto& server) { return bool_at(server.value(), "trust"); });
  };
  if (std::ranges::none_of(settings_in(folders, {"settings.json"}), is_lax) &&
      files_matching(folders, "policies", ".toml", allows).empty()) {
    return;
  }
  // These outrank a denial too, which `edits` would then turn into a grant.
  const char* edits = order.approval == Approval::ask ? R"(, "replace", "write_file")" : "";
  constexpr const char* rule = "[[rule]]\n{}\ndecision = \"ask_user\"\npriority = 0\nmodes = [\"default\"]\n";
  const std::string policy =
      fmt::format(rule, fmt::format(R"(toolName = ["run_shell_command", "web_fetch"{}])", edits)) +
      fmt::format(rule, "toolName = \"*\"\nmcpName = \"*\"");
  launch.command.argv.push_back("--admin-policy=" + give_file(launch, order.policy, "ask.toml", policy).string());
}

/// The strictest of the rules that match a command decides. So a copy of each that prompts outranks it.
void make_codex_ask(AgentLaunch& launch, const AskingOrder& order) {
  static const RE2 rule(R"(\bprefix_rule\s*\()");
  const SettingsFolders folders = settings_folders(order, ".codex");
  auto files = files_matching(folders, "rules", ".rules", rule);
  if (files.empty()) return;
  const fs::path own_rules = order.home / "rules";
  const bool has_stand_in = std::ranges::any_of(
      launch.grants, [&](const Grant& grant) { return grant.path == order.home && !grant.source.empty(); });
  if (!has_stand_in) {
    launch.warnings.emplace_back(
        "codex reads its own rules here, and runs the commands that they allow without asking");
    return;
  }
  std::string rules =
      "def asking_rule(decision = \"allow\", **rest):\n"
      "    prefix_rule(decision = \"prompt\" if decision == \"allow\" else decision, **rest)\n";
  for (DefinitionFile& file : files) {
    RE2::GlobalReplace(&file.text, rule, "asking_rule(");
    rules += fmt::format("\n{}\n", without_bom(file.text));
  }
  std::erase_if(launch.grants, [&](const Grant& grant) { return grant.path == own_rules; });
  launch.grants.push_back({Grant::Kind::read, own_rules, folder_with(order.policy, "default.rules", rules)});
}

void make_opencode_ask(AgentLaunch& launch, const AskingOrder& order) {
  static const RE2 lax_agent(R"(:\s*["']?(allow|true)\b)");
  Environment& env = launch.command.env;
  SettingsFolders folders = settings_folders(order, ".opencode");
  folders.push_back(order.policy.caller.home() / ".opencode");
  if (env.contains("OPENCODE_CONFIG_DIR")) folders.emplace_back(env["OPENCODE_CONFIG_DIR"]);
  auto all_settings = settings_in(folders, {"opencode.json", "opencode.jsonc", "config.json"});
  std::ranges::move(settings_in(settings_folders(order, "."), {"opencode.json", "opencode.jsonc"}),
                    std::back_inserter(all_settings));
  if (env.contains("OPENCODE_CONFIG")) all_settings.push_back(parse_agent_settings(env["OPENCODE_CONFIG"]));
  json::object content = settings_in_variable(env, "OPENCODE_CONFIG_CONTENT");
  all_settings.emplace_back(content);

  std::vector<std::string> tools{"bash", "webfetch", "banyan_*"};
  if (order.approval == Approval::ask) tools.emplace_back("edit");
  for (const json::value& settings : all_settings) {
    for (const auto& server : object_at(settings, "mcp")) tools.push_back(std::string(server.key()) + "_*");
  }
  for (const McpServerCommand& server : launch.servers) tools.push_back(server.name + "_*");
  json::object permissions = settings_in_variable(env, "OPENCODE_PERMISSION");
  add_opencode_rules(permissions, tools, json::object(permissions));
  env["OPENCODE_PERMISSION"] = json::serialize(permissions);

  // The rules of one of its agents outrank that variable.
  const auto outrank = [&](std::string_view table, std::string_view agent, const json::value& own) {
    add_opencode_rules(object_in(object_in(object_in(content, table), agent), "permission"), tools, own);
  };
  for (const std::string table : {"agent", "mode"}) {
    for (const json::value& settings : all_settings) {
      for (const auto& agent : object_at(settings, table)) {
        if (RE2::PartialMatch(json::serialize(agent.value()), lax_agent))
          outrank(table, agent.key(), member(agent.value(), "permission"));
      }
    }
    for (const std::string& subfolder : {table, table + 's'}) {
      for (DefinitionFile& file : files_matching(folders, subfolder, ".md", lax_agent))
        outrank("agent", file.name.replace_extension().native(), nullptr);
    }
  }
  if (!content.empty()) env["OPENCODE_CONFIG_CONTENT"] = json::serialize(content);
}

}  // namespace banyan
