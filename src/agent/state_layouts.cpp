#include "agent/state_layouts.h"

#include <cctype>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace banyan {
namespace {

fs::path moved_by(const Caller& caller, std::string_view name, const fs::path& otherwise) {
  const std::string chosen = variable(caller.env, name);
  return chosen.empty() ? otherwise : caller.absolute(chosen);
}

/// Adds what every agent may have: instructions, skills, and the scripts that hooks and status lines run.
std::vector<std::string> with_usual_settings(std::vector<std::string> patterns) {
  patterns.insert(patterns.end(), {"*.md", "*.sh", "*.py", "*.js", "*.mjs", "*.ts", ".env", "agents", "commands",
                                   "hooks", "rules", "scripts", "skills"});
  return patterns;
}

/// The skills that several agents share, and that entries of their own often link to.
StateDirectory shared_skills(const Caller& caller) {
  return {.path = caller.home() / ".agents", .settings = {"skills"}};
}

/// Claude and Qwen name a project's folder by its path, with a dash for every other UTF-16 unit than a letter or digit.
fs::path history_folder(const fs::path& project) {
  std::string name;
  for (const char letter : project.native()) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x80) name += std::isalnum(byte) != 0 ? letter : '-';
    if (byte >= 0xc0) name += byte >= 0xf0 ? "--" : "-";
  }
  // Claude shortens longer names by a hash of its own. Such a project's history stays in the private directory.
  return name.size() <= 200 ? fs::path("projects") / name : fs::path();
}

/// `.claude.json` mixes the account and the MCP servers with a record of every project.
std::string without_other_projects(const std::string& text, const fs::path& file, const fs::path& project) {
  json::error_code invalid;
  json::parse_options options;
  options.max_depth = 128;
  json::value state = json::parse(without_bom(text), invalid, {}, options);
  if (!state.is_object()) {
    throw Error(ErrorKind::failed, file.string() + " is not valid JSON",
                "Repair it, or start Claude once to have it do so.");
  }
  json::object kept;
  for (const auto& entry : object_at(state, "projects")) {
    // A project in a subfolder is recorded under its repository.
    const fs::path path = std::string(entry.key());
    if (path == project || (is_within(project, path) && fs::exists(path / ".git"))) kept[entry.key()] = entry.value();
  }
  state.get_object()["projects"] = kept;
  state.get_object().erase("githubRepoPaths");
  return json::serialize(state);
}

}  // namespace

StateLayout claude_state(const Caller& caller, const fs::path& project) {
  const fs::path directory = moved_by(caller, "CLAUDE_CONFIG_DIR", caller.home() / ".claude");
  const fs::path record = moved_by(caller, "CLAUDE_CONFIG_DIR", caller.home()) / ".claude.json";
  const auto filter = [=](const std::string& text) { return without_other_projects(text, record, project); };
  constexpr const char* moves_login = "CLAUDE_SECURESTORAGE_CONFIG_DIR";
  const fs::path login =
      moved_by(caller, moves_login, caller.env.contains(moves_login) ? caller.home() / ".claude" : directory) /
      ".credentials.json";
  return {.directories = {{.path = directory,
                           .settings = with_usual_settings(
                               {"settings*.json", "keybindings.json", "output-styles", "plugins", "themes"}),
                           // For the user's scripts, and for a Claude that does not know the variable.
                           .logins = {".credentials.json"},
                           .seeded = {{".claude.json", record, filter}},
                           .history = history_folder(project),
                           .shared_login = {moves_login, login}},
                          shared_skills(caller)},
          // This moves .claude.json into the directory, where it can be replaced by a rename.
          .env = {{"CLAUDE_CONFIG_DIR", directory}},
          .mcp_servers = {record}};
}

StateLayout codex_state(const Caller& caller, const fs::path& /*project*/) {
  const fs::path directory = moved_by(caller, "CODEX_HOME", caller.home() / ".codex");
  return {.directories = {{.path = directory,
                           .settings = with_usual_settings({"*.toml", "hooks.json", "plugins", "prompts", "themes"}),
                           .logins = {"auth.json", ".credentials.json"}},
                          shared_skills(caller)},
          .mcp_servers = {directory / "config.toml"}};
}

StateLayout gemini_state(const Caller& caller, const fs::path& /*project*/) {
  const fs::path directory = moved_by(caller, "GEMINI_CLI_HOME", caller.home()) / ".gemini";
  return {.directories = {{.path = directory,
                           .settings = with_usual_settings({"settings.json", "keybindings.json", "extensions",
                                                            "policies", "mcp-server-enablement.json"}),
                           .logins = {"oauth_creds.json", "google_accounts.json", "gemini-credentials.json",
                                      "mcp-oauth-tokens.json"},
                           .seeded = {{"trustedFolders.json"}, {"trusted_hooks.json"}, {"state.json"}}},
                          shared_skills(caller)},
          .mcp_servers = {directory / "settings.json"}};
}

StateLayout qwen_state(const Caller& caller, const fs::path& project) {
  const fs::path directory = moved_by(caller, "QWEN_HOME", caller.home() / ".qwen");
  return {.directories = {{.path = directory,
                           .settings = with_usual_settings(
                               {"settings.json", "extensions", "locales", "output-styles", "workflows"}),
                           .logins = {"oauth_creds.json", "mcp-oauth-tokens.json"},
                           .seeded = {{"trustedFolders.json"}},
                           .history = history_folder(project)},
                          shared_skills(caller)},
          .mcp_servers = {directory / "settings.json"}};
}

StateLayout opencode_state(const Caller& caller, const fs::path& /*project*/) {
  const fs::path config = moved_by(caller, "XDG_CONFIG_HOME", caller.home() / ".config") / "opencode";
  const fs::path data = moved_by(caller, "XDG_DATA_HOME", caller.home() / ".local/share") / "opencode";
  const fs::path state = moved_by(caller, "XDG_STATE_HOME", caller.home() / ".local/state") / "opencode";
  return {.directories = {{.path = config,
                           .settings = with_usual_settings({"*.json", "*.jsonc", "agent", "command", "mode", "modes",
                                                            "node_modules", "plugin", "plugins", "prompts", "skill",
                                                            "themes", "tool", "tools"})},
                          {.path = data, .logins = {"auth.json", "mcp-auth.json"}},
                          {.path = state, .seeded = {{"model.json"}, {"kv.json"}}},
                          shared_skills(caller)},
          .mcp_servers = {config / "opencode.json", config / "opencode.jsonc"}};
}

}  // namespace banyan
