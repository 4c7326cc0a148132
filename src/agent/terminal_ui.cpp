#include "agent/terminal_ui.h"

#include <fmt/format.h>

#include <set>

#include "base/json.h"
#include "base/text.h"

namespace banyan {
namespace {

/// With `=`, since these options would otherwise take the user's prompt for one more value.
std::vector<std::string> claude_arguments(const SandboxPolicy& policy) {
  const json::object server{
      {"command", confined_executable(policy).native()},
      {"args", json::array{"mcp"}},
      {"env", json::object{{session_socket_variable, confined_socket(policy, policy.session_socket).native()}}}};
  std::vector<std::string> arguments{"--mcp-config=" +
                                     public_json(json::object{{"mcpServers", json::object{{"banyan", server}}}})};
  for (const Root& root : policy.scope.roots) arguments.push_back("--add-dir=" + root.path.string());
  return arguments;
}

/// A JSON string is a TOML string too.
std::string toml_string(const fs::path& path) { return public_json(json::string(path.native())); }

std::vector<std::string> codex_arguments(const fs::path& cwd, const SandboxPolicy& policy) {
  // It does not wait for a server that is not required.
  std::vector<std::string> arguments{
      "-c", fmt::format(R"(mcp_servers.banyan={{command={},args=["mcp"],required=true,env={{{}={}}}}})",
                        toml_string(confined_executable(policy)), session_socket_variable,
                        toml_string(confined_socket(policy, policy.session_socket)))};
  std::set<std::string> trusted{toml_string(cwd) + R"(={trust_level="trusted"})"};
  std::vector<std::string> writable;
  for (const Root& root : policy.scope.roots) {
    trusted.insert(toml_string(root.path) + R"(={trust_level="trusted"})");
    if (root.writable) writable.push_back(toml_string(root.path));
  }
  if (policy.enabled) {
    // It goes on only once it has saved its trust of the folder, in settings that are read-only here. And its own
    // sandbox does not start reliably inside another.
    arguments.insert(arguments.end(), {"-c", fmt::format("projects={{{}}}", fmt::join(trusted, ",")), "-c",
                                       R"(sandbox_mode="danger-full-access")"});
  } else {
    arguments.insert(arguments.end(),
                     {"-c", fmt::format("sandbox_workspace_write.writable_roots=[{}]", join(writable, ","))});
  }
  return arguments;
}

}  // namespace

std::vector<std::string> terminal_ui_arguments(const std::string& program, const fs::path& cwd,
                                               const SandboxPolicy& policy) {
  if (program == "claude") return claude_arguments(policy);
  return program == "codex" ? codex_arguments(cwd, policy) : std::vector<std::string>();
}

}  // namespace banyan
