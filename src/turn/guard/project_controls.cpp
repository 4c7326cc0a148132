#include "turn/guard/project_controls.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr auto project_controls = std::to_array<ProjectControl>({
    {".claude", "settings.json settings.local.json hooks/"},
    {".mcp.json"},
    {".codex", "config.toml hooks.json hooks/ rules/"},
    {".gemini", "settings.json .env hooks/ policies/"},
    {".qwen", "settings.json .env hooks/"},
    {".opencode", "opencode.json opencode.jsonc plugin/ plugins/ tool/ tools/"},
    {"opencode.json"},
    {"opencode.jsonc"},
    {".aider.conf.yml"},
    {".github", "hooks/"},
    {".vscode", "tasks.json settings.json mcp.json"},
    {"*.code-workspace"},
    {".cursor", "mcp.json cli.json hooks.json hooks/"},
    {".windsurf", "hooks.json"},
    {".kiro", "settings/mcp.json hooks/"},
    {".roo", "mcp.json"},
    {".zed", "settings.json tasks.json"},
    {".idea", "startup.xml watcherTasks.xml"},
    {".helix", "config.toml languages.toml"},
    {".nvim.lua"},
    {".nvimrc"},
    {".exrc"},
    {".dir-locals.el"},
    {"*lefthook.yml", "", ControlRole::hook_list},
    {"*lefthook.yaml", "", ControlRole::hook_list},
    {"*lefthook.toml", "", ControlRole::hook_list},
    {"*lefthook.json", "", ControlRole::hook_list},
    {".pre-commit-config.yaml", "", ControlRole::hook_list},
    // These are meant to be ignored, and so show in no diff.
    {"*lefthook-local.yml", "", ControlRole::hook},
    {"*lefthook-local.yaml", "", ControlRole::hook},
    {"*lefthook-local.toml", "", ControlRole::hook},
    {"*lefthook-local.json", "", ControlRole::hook},
});

struct PlainSettings {
  std::string_view ending;  // of the file's path
  std::string_view keys;    // between spaces. A slash leads into an object, and a final `*` stands for any end
};

constexpr auto plain_settings = std::to_array<PlainSettings>({
    {"/.claude/settings.local.json",
     "$schema permissions/allow permissions/additionalDirectories enabledMcpjsonServers disabledMcpjsonServers "
     "enableAllProjectMcpServers model outputStyle prefersReducedMotion spinnerTipsEnabled"},
    {"/.claude/settings.json", "$schema model outputStyle attribution includeCoAuthoredBy"},
    {"/.gemini/settings.json", "ui model"},
    {"/.qwen/settings.json", "$version permissions/allow ui model"},
    {"/opencode.json", "$schema model theme"},
    {"/opencode.jsonc", "$schema model theme"},
    {"/.vscode/settings.json", "[* editor.* explorer.* files.* search.* cSpell.words workbench.colorCustomizations"},
    {".code-workspace", "folders"},
});

/// "Always allow" never writes one of these.
bool allows_every_command(const json::value& rule) {
  return rule == "Bash" || rule == "Bash(*)" || rule == "Bash(:*)" || rule == "*";
}

void drop_setting(json::object& settings, std::string_view key) {
  if (const auto slash = key.find('/'); slash != std::string_view::npos) {
    json::value* inner = settings.if_contains(key.substr(0, slash));
    if (inner == nullptr || !inner->is_object()) return;
    drop_setting(inner->get_object(), key.substr(slash + 1));
    if (inner->get_object().empty()) settings.erase(key.substr(0, slash));
    return;
  }
  json::object kept;
  for (const auto& [name, value] : settings) {
    const bool is_meant =
        key.ends_with('*') ? std::string_view(name).starts_with(key.substr(0, key.size() - 1)) : name == key;
    const json::array* rules = value.if_array();
    if (is_meant && rules != nullptr && std::ranges::any_of(*rules, allows_every_command)) kept[name] = "*";
    // Claude writes its other lists empty.
    if (!is_meant && (rules == nullptr || !rules->empty())) kept[name] = value;
  }
  settings = std::move(kept);
}

std::optional<json::object> without_settings(std::string_view text, std::string_view keys) {
  text = trim(without_bom(text));
  json::parse_options options;
  options.allow_comments = options.allow_trailing_commas = true;
  json::error_code error;
  json::value settings = json::parse(text.empty() ? "{}" : std::string(text) + '\n', error, {}, options);
  if (error || !settings.is_object()) return std::nullopt;
  for (const std::string_view key : split(keys, ' ')) drop_setting(settings.get_object(), key);
  return std::move(settings.get_object());
}

/// Some parsers end a comment at these, and so would find a setting where this one sees none.
bool has_odd_line_end(std::string_view text) {
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) return true;
  }
  return text.find("\u2028") != std::string_view::npos || text.find("\u2029") != std::string_view::npos;
}

}  // namespace

const ProjectControl* project_control_named(std::string_view name) {
  const auto* found = std::ranges::find_if(project_controls, [&](const ProjectControl& control) {
    return control.name.starts_with('*') ? name.ends_with(control.name.substr(1)) : name == control.name;
  });
  return found != project_controls.end() ? found : nullptr;
}

bool is_project_control(const fs::path& relative) {
  for (std::string_view rest = relative.native(); !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    const ProjectControl* control = project_control_named(name);
    if (control == nullptr || control->role == ControlRole::hook_list) continue;
    const auto holds_rest = [&](std::string_view inner) {
      return inner.ends_with('/') ? rest.starts_with(inner) : rest == inner;
    };
    if (rest.empty() || std::ranges::any_of(split(control->inner, ' '), holds_rest)) return true;
  }
  return false;
}

bool differ_in_plain_settings(const fs::path& path, std::string_view before, std::string_view after) {
  const auto* plain = std::ranges::find_if(
      plain_settings, [&](const PlainSettings& settings) { return path.native().ends_with(settings.ending); });
  if (plain == plain_settings.end() || has_odd_line_end(after)) return false;
  const auto rest = without_settings(after, plain->keys);
  return rest && rest == without_settings(before, plain->keys);
}

}  // namespace banyan
