// `banyan run`. The client starts the command itself, from the daemon's plan, since only it has the terminal.
#include <thread>

#include <unistd.h>

#include "api/session/run_replies.h"
#include "api/shared_arguments.h"
#include "base/error.h"
#include "base/thread.h"
#include "cli/commands.h"
#include "cli/host_question.h"
#include "cli/output.h"
#include "os/console.h"
#include "os/foreground.h"
#include "sandbox/start.h"

namespace banyan {
namespace {

constexpr int program_not_found = 127;

/// The exit status stays the command's, whatever becomes of these calls.
void call_or_warn(DaemonConnection& daemon, std::string_view operation, json::object arguments) try {
  daemon.call(operation, std::move(arguments));
} catch (const Error& error) {
  print_notice(std::string("warning: ") + error.what());
}

int run_confined(const Invocation& invocation) {
  DaemonConnection daemon(invocation.caller, invocation.options, terminal_listeners());
  const bool terminal = owns_terminal();
  json::object arguments = invocation.arguments.as_object();
  arguments["terminal"] = terminal;
  const bool attended = person_at_console();
  arguments["attended"] = attended;
  arguments["pid"] = getpid();
  const auto plan = daemon.result_of<BegunRun>("run.begin", std::move(arguments));
  daemon.use_session(plan.session);

  std::stop_source session_stopped;
  std::string daemon_failure;
  std::jthread watcher = start_thread([&](const std::stop_token& finished) {
    try {
      if (daemon.result_of<bool>("run.wait", json::object(), finished)) session_stopped.request_stop();
    } catch (const Error& error) {
      // The command goes on without its daemon: ending it could lose work.
      if (!finished.stop_requested()) daemon_failure = error.what();
    }
  });
  std::optional<RunQuestions> questions;
  if (attended) questions.emplace(daemon);
  const ForegroundOptions options{terminal, plan.sandboxed, session_stopped.get_token(),
                                  questions ? questions->interjection() : Interjection()};
  ForegroundResult result;
  try {
    auto next_command = [&, first = true]() mutable {
      return (std::exchange(first, false) ? plan.command : daemon.result_of<SentCommand>("run.replan")).received();
    };
    start_confined(next_command, [&](const Command& command) {
      result = run_in_foreground(command, options);
      return result.status;
    });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    print_notice(describe(error));
    return program_not_found;
  }
  questions.reset();
  watcher.request_stop();
  watcher.join();
  const bool interrupted = result.interrupted || session_stopped.stop_requested();
  call_or_warn(daemon, "run.end", {{"turn", plan.turn}, {"interrupted", interrupted}});

  if (session_stopped.stop_requested()) {
    print_notice("The session was stopped.");
    return result.status != 0 ? result.status : 1;
  }
  if (!daemon_failure.empty()) {
    print_notice("warning: Banyan's tools were out of reach for part of this run: " + daemon_failure);
  } else if (result.status != 0 && !result.last_output.empty()) {
    call_or_warn(daemon, "run.advise", {{"output", result.last_output}});
  }
  return result.status;
}

}  // namespace

LocalCommand run_command() { return {"run", run_confined}; }

}  // namespace banyan
