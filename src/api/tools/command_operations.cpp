// The tools that run shell commands.
#include <fmt/format.h>

#include "api/tools/shell_tools.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "network/networks.h"
#include "sandbox/advice.h"
#include "session/sessions.h"

namespace banyan {
namespace {

constexpr std::int64_t default_timeout_seconds = 120;
constexpr std::size_t shell_command_limit = 120 << 10;  // the kernel takes 128 KB in one argument
/// Long enough to report a command that fails as it starts.
constexpr std::chrono::milliseconds background_start_wait{300};

struct ShellArguments {
  BANYAN_REQUIRED(std::string, command, "");
  BANYAN_OPTION(std::string, cwd, "A directory or `root:`. Default: the active project");
  BANYAN_OPTION(std::optional<std::int64_t>, timeout, "Seconds. Default 120", .minimum = 1);
  BANYAN_OPTION(bool, background, "Return at once and keep it running, as for a dev server");
};
BOOST_DESCRIBE_STRUCT(ShellArguments, (), (command, cwd, timeout, background));

fs::path command_directory(Request& request, const SessionScope& session, const std::string& typed) {
  const Scope& scope = session.scope();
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

ShellRequest shell_request(Request& request, const SessionScope& session, const ShellArguments& given) {
  ShellRequest shell{given.command, command_directory(request, session, given.cwd)};
  if (trim(shell.command).empty()) throw Error(ErrorKind::usage, "command is empty");
  if (shell.command.size() > shell_command_limit) {
    throw Error(ErrorKind::refused, "command is over the limit of " + human_size(shell_command_limit),
                "Write it to a file and run that.");
  }
  if (given.timeout || !given.background) {
    shell.timeout = checked_timeout(given.timeout.value_or(default_timeout_seconds));
  }
  return shell;
}

struct CommandReport {
  Ending state;
  std::string output;
  std::string session;
  std::optional<int> exit_status;
  Omittable<std::int64_t> id;
  std::string outcome;
  int exit_code;
};
BOOST_DESCRIBE_STRUCT(CommandReport, (), (state, output, session, exit_status, id));

/// `id` is 0 for a command in the foreground.
CommandReport report_command(Request& request, const ShellRequest& shell, const ShellCommand::Report& report,
                             std::int64_t id) {
  const SessionScope& session = *request.session();
  const bool exited = report.ending == Ending::exited;
  std::string outcome = exited ? fmt::format("exit status {}", report.status) : std::string(name_of(report.ending));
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
  return {report.ending, report.output, session.id(), report.exit_status(), unless_empty(id), outcome, failed ? 1 : 0};
}

std::string command_report_text(const CommandReport& report) {
  const char* line_end = report.output.empty() || report.output.ends_with('\n') ? "" : "\n";
  return fmt::format("{}{}[{}]\n", report.output, line_end, report.outcome);
}

CommandReport run_shell_command(Request& request, const ShellArguments& given) {
  const auto session = request.session();
  ShellRequest shell = shell_request(request, *session, given);
  const auto commands = commands_to_run_in(request);
  if (given.background) {
    request.saved_session();
    const std::int64_t id = commands->start_in_background(std::move(shell));
    const auto command = commands->in_background(id);
    command->wait(background_start_wait, request.stop());
    request.notice(fmt::format("background_command reads or stops it, in session {}.", session->id()));
    return report_command(request, command->request(), command->take_report(), id);
  }
  const NetworkWatch network(*session, {});
  const ShellCommand::Report report = commands->start(shell)->finish(request.stop());
  for (const std::string& refusal : network.refusals()) {
    if (report.output.find(refusal) == std::string::npos) request.notice(refusal);
  }
  return report_command(request, shell, report, 0);
}

struct BackgroundCommand {
  std::int64_t id;
  Ending state;
  std::string command;
};
BOOST_DESCRIBE_STRUCT(BackgroundCommand, (), (id, state, command));

using BackgroundReport = std::variant<std::vector<BackgroundCommand>, CommandReport>;

std::vector<BackgroundCommand> list_background_commands(const Commands& commands) {
  std::vector<BackgroundCommand> listed;
  for (const auto& [id, command] : commands.background()) {
    listed.push_back({id, command->ending(), command->request().command});
  }
  return listed;
}

std::string background_report_text(const BackgroundReport& report) {
  if (const auto* one = std::get_if<CommandReport>(&report)) return command_report_text(*one);
  std::vector<Strings> rows;
  for (const auto& [id, state, command] : std::get<std::vector<BackgroundCommand>>(report)) {
    const std::string first_line(utf8_prefix(command.substr(0, command.find('\n')), 200));
    rows.push_back({std::to_string(id), std::string(name_of(state)), first_line});
  }
  return rows.empty() ? "No background commands.\n" : table(rows);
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

struct BackgroundArguments {
  BANYAN_OPTION(std::optional<std::int64_t>, id, "", .minimum = 1);
  BANYAN_OPTION(bool, stop, "");
};
BOOST_DESCRIBE_STRUCT(BackgroundArguments, (), (id, stop));

BackgroundReport check_background_command(Request& request, const BackgroundArguments& given) {
  require_session_of_background_command(request);
  const auto commands = request.session()->part<Commands>();
  if (!given.id && given.stop) throw Error(ErrorKind::usage, "stop needs an id");
  if (!given.id) return list_background_commands(*commands);
  const auto command = commands->in_background(*given.id);
  if (given.stop) command->stop();
  return report_command(request, command->request(), command->take_report(), *given.id);
}

}  // namespace

Operations command_operations() {
  return {
      {.name = "run_command",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Run a bash command in the sandbox, without stdin. Processes that it starts end with it.",
       .handler = handler_of<run_shell_command, command_report_text>},
      {.name = "background_command",
       .door = Door::tool,
       .effect = Effect::discards,
       .summary = "Read a background command's new output, or stop it. Without id, list them.",
       .handler = handler_of<check_background_command, background_report_text>},
  };
}

}  // namespace banyan
