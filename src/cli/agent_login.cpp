#include <unistd.h>

#include <csignal>

#include "api/workspace/named_agent.h"
#include "cli/commands.h"
#include "os/process.h"

namespace banyan {
namespace {

int run_agent_login(const Invocation& invocation) {
  const Caller& caller = invocation.caller;
  DaemonConnection daemon(caller, invocation.options, terminal_listeners());
  const auto plan = daemon.result_of<LoginPlan>("agent.login_plan", invocation.arguments);

  // A login needs the browser and writes the agent's settings, so it is not confined. It therefore starts away from
  // the project, whose hooks an agent could have written.
  const Command command{.argv = plan.command, .cwd = caller.home(), .env = caller.env, .umask = caller.umask};
  (void)std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for the login to handle.
  return Process(command, {.in = STDIN_FILENO, .out = STDOUT_FILENO, .err = STDERR_FILENO, .own_session = false})
      .wait();
}

}  // namespace

LocalCommand agent_login_command() { return {"agent.login", run_agent_login}; }

}  // namespace banyan
