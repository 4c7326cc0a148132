#include "agent/codex_relay.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "agent/mcp_servers.h"
#include "base/text.h"
#include "base/thread.h"
#include "rpc/line_reader.h"

namespace banyan {
namespace {

constexpr const char* relay_variable = "BANYAN_CODEX_RELAY";
/// Codex takes no notice of a tool's progress, and Banyan's tools have limits of their own.
constexpr int codex_tool_timeout_s = 24 * 60 * 60;

/// The settings that take back what the user's say of calling a server's tools unasked.
void add_asking_servers(const json::value& settings, std::vector<std::string>& overrides) {
  for (const auto& server : object_at(settings, "mcp_servers")) {
    const std::string prefix = "mcp_servers." + std::string(server.key());
    if (string_at(server.value(), "default_tools_approval_mode") == "approve")
      overrides.push_back(prefix + R"(.default_tools_approval_mode="auto")");
    for (const auto& tool : object_at(server.value(), "tools")) {
      if (string_at(tool.value(), "approval_mode") == "approve")
        overrides.push_back(fmt::format(R"({}.tools.{}.approval_mode="auto")", prefix, std::string_view(tool.key())));
    }
  }
}

std::string relayed_line(std::string line, const json::value& order) {
  json::error_code invalid;
  json::parse_options options;
  options.max_depth = deepest_json;
  json::value message = json::parse(line, invalid, {}, options);
  const std::string method = string_at(message, "method");
  const bool opens_thread = method == "thread/start" || method == "thread/resume" || method == "thread/fork";
  if ((!opens_thread && method != "turn/start") || !member(message, "params").is_object()) return line;
  json::value& params = message.at("params");
  if (json::value* own = params.find_pointer("/config/mcp_servers/banyan", invalid); own != nullptr && own->is_object())
    own->get_object()["tool_timeout_sec"] = codex_tool_timeout_s;
  if (bool_at(order, "asks")) {
    params.get_object()["approvalPolicy"] = "untrusted";
    params.get_object()["approvalsReviewer"] = "user";
    if (string_at(member(params, "sandboxPolicy"), "type") == "dangerFullAccess")
      params.at("sandboxPolicy") = json::object{{"type", "externalSandbox"}, {"networkAccess", "enabled"}};
  }
  return json::serialize(message);
}

}  // namespace

void relay_codex(AgentLaunch& launch, const SandboxPolicy& policy, Approval approval, const fs::path& home) {
  Environment& env = launch.command.env;
  const json::value settings = parse_agent_settings(home / "config.toml");
  std::vector<std::string> overrides;
  if (approval != Approval::all) add_asking_servers(settings, overrides);
  const bool has_key = !variable(env, "CODEX_API_KEY").empty() || !variable(env, "OPENAI_API_KEY").empty();
  const bool may_use_keyring = !policy.enabled && !member(settings, "cli_auth_credentials_store").is_null();
  if (has_key && !entry_exists(home / "auth.json") && !may_use_keyring) {
    env.emplace("DEFAULT_AUTH_REQUEST", R"({"methodId":"api-key"})");
    launch.own_variables.emplace_back("DEFAULT_AUTH_REQUEST");
    // Else it saves the key as the user's login.
    overrides.emplace_back(R"(cli_auth_credentials_store="ephemeral")");
  }
  const std::string own_codex = variable(env, "CODEX_PATH");
  const auto command =
      own_codex.empty() ? std::vector<std::string>{launch.command.argv.at(0), "cli"} : std::vector{own_codex};
  env[relay_variable] = json::serialize(json::object{
      {"command", to_array(command)}, {"overrides", to_array(overrides)}, {"asks", approval != Approval::all}});
  env["CODEX_PATH"] = confined_executable(policy);
}

bool is_call_from_codex_adapter(std::string_view first_argument) {
  return first_argument == "app-server" && std::getenv(relay_variable) != nullptr;
}

int run_codex_relay(const std::vector<std::string>& arguments) noexcept {
  (void)std::signal(SIGPIPE, SIG_IGN);
  int status = 1;
  run_and_log_failure([&] {
    const Caller caller = Caller::current();
    const json::value order = parse_json(variable(caller.env, relay_variable));
    Command command{.argv = strings_at(order, "command"), .cwd = caller.cwd, .env = caller.env, .umask = caller.umask};
    command.env.erase(relay_variable);
    command.env.erase("CODEX_PATH");
    command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
    for (const std::string& setting : strings_at(order, "overrides"))
      command.argv.insert(command.argv.end(), {"-c", setting});

    Pipe input = make_pipe();
    const Process codex(command,
                        {.in = input.read_end.get(), .out = STDOUT_FILENO, .err = STDERR_FILENO, .own_session = false});
    input.read_end.close();
    const Wakeup ended;
    const std::jthread requests = start_thread([&] {
      const Fd out = std::move(input.write_end);
      LineReader lines(STDIN_FILENO, ended, std::size_t{1} << 30);
      while (auto line = lines.next()) write_all(out.get(), relayed_line(std::move(line->text), order) + '\n');
    });
    status = codex.wait();
    ended.raise();
  });
  return status;
}

}  // namespace banyan
