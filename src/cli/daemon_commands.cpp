#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "daemon/daemon.h"

namespace banyan {
namespace {

int show_daemon_status(const Invocation& invocation) {
  const auto status = DaemonConnection(invocation.caller, {}, {}).daemon_status();
  if (!status)
    return print_reply({"The daemon is not running.\n", json::object{{"running", false}}}, invocation.options);
  json::value data = json_of(*status);
  data.as_object()["running"] = true;
  const std::string text =
      fmt::format("The daemon is running: version {}, process {}, since {}, {}.\n", status->version, status->pid,
                  status->started_at, counted(status->busy_sessions, "busy session"));
  return print_reply({text, data}, invocation.options);
}

int stop_the_daemon(const Invocation& invocation) {
  const auto lock_pages = [&] {
    if (arguments_from<DaemonStopArguments>(invocation.arguments).lock_pages)
      fs::remove(page_pass_file(Directories::of(invocation.caller)));
  };
  // Before too, since another command may start the next daemon at once.
  lock_pages();
  const bool stopped = DaemonConnection(invocation.caller, {}, {}).stop_daemon();
  lock_pages();
  return print_reply(
      {stopped ? "Stopped the daemon.\n" : "The daemon is not running.\n", json::object{{"stopped", stopped}}},
      invocation.options);
}

int serve_as_daemon(const Invocation& invocation) {
  try {
    run_daemon(Directories::of(invocation.caller));
    return 0;
  } catch (const std::exception& error) {
    // For the client that started it, which reads stdout.
    print_result(public_json(json::object{{"message", error.what()}, {"hint", hint_of(error)}}));
    throw;
  }
}

}  // namespace

std::vector<LocalCommand> daemon_commands() {
  return {
      {"daemon.status", show_daemon_status},
      {"daemon.stop", stop_the_daemon},
      {"daemon.serve", serve_as_daemon},
  };
}

}  // namespace banyan
