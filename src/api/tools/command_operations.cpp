// The tools that run shell commands.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/request.h"
#include "api/tools/shell_tools.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "sandbox/advice.h"
#include "session/sessions.h"

namespace banyan {
namespace {

constexpr std::int64_t default_timeout_seconds = 120;
constexpr std::size_t shell_command_limit = 120 << 10;  // the kernel takes 128 KB in one argument
/// Long enough to report a command that fails as it starts.
constexpr std::chrono::milliseconds background_start_wait{300};

fs::path command_directory(Request& request, const Session& session) {
  const Scope& scope = session.scope();
  const std::string typed = request.text("cwd");
  if (typed.empty()) return scope.active().path;
  const Location location = boundary_of(request).locate(typed, Intent::read);
  if (const Root* named = scope.find(typed); named != nullptr && !location.status()) return named->path;
  // A read falls back from an unknown root to the primary project, but a command may write.
  if (!location.notice().empty()) {
    throw Error(ErrorKind::not_found, fmt::format("{} names no root of this session", typed),
                fmt::format("The roots are: {}.", scope.names()));
  }
  location.open_directory();
  if (session.record().sandboxed && scope.boundary == "/" && scope.owner(location.path()) == nullptr) {
    throw Error(ErrorKind::refused, fmt::format("{} is outside the sandbox, which holds only the roots", typed),
                "Run the command in a root, or start a session with --add-dir.");
  }
  return location.path();
}

ShellRequest shell_request(Request& request, const Session& session) {
  ShellRequest shell{request.text("command"), command_directory(request, session)};
  if (trim(shell.command).empty()) throw Error(ErrorKind::usage, "command is empty");
  if (shell.command.size() > shell_command_limit) {
    throw Error(ErrorKind::refused, "command is over the limit of " + human_size(shell_command_limit),
                "Write it to a file and run that.");
  }
  if (request.has("timeout") || !request.flag("background")) {
    shell.timeout = requested_timeout(request, default_timeout_seconds);
  }
  return shell;
}

const char* ending_name(Ending ending) {
  constexpr std::array names{"running", "exited", "timed out", "stopped"};
  return names.at(static_cast<std::size_t>(ending));
}

/// `id` is 0 for a command in the foreground.
Reply report_command(Request& request, const ShellRequest& shell, const ShellCommand::Report& report, std::int64_t id) {
  const Session& session = *request.session();
  const bool exited = report.ending == Ending::exited;
  std::string outcome = exited ? fmt::format("exit status {}", report.status) : ending_name(report.ending);
  if (report.ending == Ending::timed_out) {
    outcome += fmt::format(" after {} s; raise timeout, or use background", shell.timeout->count());
  }
  if (id != 0) outcome = fmt::format("background command {}: {}", id, outcome);
  if (exited && report.status != 0) {
    for (const auto& advice : suggest_grants(report.output, shell.cwd, session.sandbox_policy())) {
      request.notice(advice);
    }
  }

  const bool failed = exited ? report.status != 0 : report.ending == Ending::timed_out || id == 0;
  json::object data{{"state", ending_name(report.ending)}, {"output", report.output}, {"session", session.id()}};
  data["exit_status"] = exited ? json::value(report.status) : json::value();
  if (id != 0) data["id"] = id;
  const char* line_end = report.output.empty() || report.output.ends_with('\n') ? "" : "\n";
  return {fmt::format("{}{}[{}]\n", report.output, line_end, outcome), std::move(data), failed ? 1 : 0};
}

Reply run_shell_command(Request& request) {
  const auto session = request.session();
  ShellRequest shell = shell_request(request, *session);
  const auto commands = commands_to_run_in(request);
  if (request.flag("background")) {
    request.saved_session();
    const std::int64_t id = commands->start_in_background(std::move(shell));
    const auto command = commands->in_background(id);
    command->wait(background_start_wait, request.stop());
    request.notice(fmt::format("background_command reads or stops it, in session {}.", session->id()));
    return report_command(request, command->request(), command->take_report(), id);
  }
  return report_command(request, shell, commands->start(shell)->finish(request.stop()), 0);
}

Reply list_background_commands(const Commands& commands) {
  std::vector<std::vector<std::string>> rows;
  json::array data;
  for (const auto& [id, command] : commands.background()) {
    const std::string_view text = command->request().command;
    const char* state = ending_name(command->ending());
    rows.push_back({std::to_string(id), state, std::string(utf8_prefix(text.substr(0, text.find('\n')), 200))});
    data.push_back(json::object{{"id", id}, {"state", state}, {"command", text}});
  }
  return {rows.empty() ? "No background commands.\n" : table(rows), std::move(data)};
}

/// A call from a shell gets a new session, which cannot have any.
void require_session_of_background_command(Request& request) {
  if (request.named_session()) return;
  std::vector<std::string> owners;
  for (const auto& session : request.services().sessions.in_memory()) {
    const auto commands = session->existing_part<Commands>();
    if (commands && commands->busy()) owners.push_back(session->id());
  }
  throw Error(ErrorKind::usage, "background commands belong to a session, and none was named",
              "Run `banyan -s ID tool background_command`. " +
                  (owners.empty() ? "No session runs one now." : "Some run in: " + join(owners, ", ") + "."));
}

Reply check_background_command(Request& request) {
  require_session_of_background_command(request);
  const auto commands = request.session()->part<Commands>();
  if (!request.has("id") && request.flag("stop")) throw Error(ErrorKind::usage, "stop needs an id");
  if (!request.has("id")) return list_background_commands(*commands);
  const std::int64_t id = request.number("id", 0);
  const auto command = commands->in_background(id);
  if (request.flag("stop")) command->stop();
  return report_command(request, command->request(), command->take_report(), id);
}

}  // namespace

Operations command_operations() {
  return {
      {.name = "run_command",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Run a bash command in the sandbox, without stdin. Processes that it starts end with it.",
       .params = {{.name = "command", .required = true},
                  {"cwd", "A directory or `root:`. Default: the active project"},
                  {.name = "timeout", .help = "Seconds. Default 120", .type = ParamType::number, .minimum = 1},
                  {"background", "Return at once and keep it running, as for a dev server", ParamType::flag}},
       .handler = run_shell_command},
      {.name = "background_command",
       .door = Door::tool,
       .effect = Effect::discards,
       .summary = "Read a background command's new output, or stop it. Without id, list them.",
       .params = {{.name = "id", .type = ParamType::number, .minimum = 1}, {"stop", "", ParamType::flag}},
       .handler = check_background_command},
  };
}

}  // namespace banyan
