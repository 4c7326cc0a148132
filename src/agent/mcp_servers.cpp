#include "agent/mcp_servers.h"

#include "base/json.h"
#include "base/text.h"
#include "settings/toml_as_json.h"

namespace banyan {

json::value parse_agent_settings(const fs::path& file) {
  const std::string text = read_file(file, 256 << 20).value_or("");
  return file.extension() == ".toml" ? toml_as_json(text) : parse_json_settings(text);
}

json::value parse_json_settings(std::string_view text) {
  json::parse_options options;
  options.max_depth = 128;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  json::error_code malformed;
  return json::parse(without_bom(text), malformed, {}, options);
}

std::vector<std::vector<std::string>> mcp_server_commands(const fs::path& settings_file, const fs::path& project) {
  const json::value settings = parse_agent_settings(settings_file);
  const json::value& of_project = member(member(settings, "projects"), project.native());
  std::vector<std::vector<std::string>> commands;
  for (const json::object* servers : {&object_at(settings, "mcpServers"), &object_at(of_project, "mcpServers"),
                                      &object_at(settings, "mcp_servers"), &object_at(settings, "mcp")}) {
    for (const auto& server : *servers) {
      // OpenCode has the whole command in one list.
      std::vector<std::string> command = strings_at(server.value(), "command");
      if (const std::string program = string_at(server.value(), "command"); !program.empty()) {
        command = strings_at(server.value(), "args");
        command.insert(command.begin(), program);
      }
      if (!command.empty()) commands.push_back(std::move(command));
    }
  }
  return commands;
}

}  // namespace banyan
