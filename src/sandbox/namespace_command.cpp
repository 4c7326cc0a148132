#include "sandbox/namespace_command.h"

#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "gate/filter.h"
#include "gate/gate.h"
#include "os/children.h"
#include "os/namespaces.h"
#include "os/restrictions.h"
#include "sandbox/new_root.h"

// The arguments are the numbers of two descriptors, and then the command. The first has the order. From the second, a
// byte is read between the last mount and the command's start.
namespace banyan {

Command namespace_command(const SandboxPlan& plan, Command command, const std::optional<GateTicket>& gate,
                          std::string_view role) {
  const int order = pass_file(command, SandboxOrder{plan, {}, command.cwd, command.umask, gate}.bytes());
  const int mark = pass_file(command, "x");
  command.argv.insert(command.argv.begin(),
                      {own_executable(), std::string(role), std::to_string(order), std::to_string(mark)});
  command.cwd = "/";
  command.without_abstract_sockets = true;
  // It starts outside the sandbox, where a variable such as LD_PRELOAD must not reach it.
  command.env.clear();
  return command;
}

bool mounts_are_unfinished(const Command& command) {
  if (command.argv.size() < 4 || command.argv[1] != namespaces_argument) return false;
  const auto mark = command.extra_fds.find(static_cast<int>(leading_number(command.argv[3])));
  return mark != command.extra_fds.end() && lseek(mark->second->get(), 0, SEEK_CUR) == 0;
}

void become_sandbox(const std::vector<std::string>& arguments,
                    const std::function<int(const SandboxOrder&)>& first_process) noexcept try {
  SandboxOrder order = SandboxOrder::read(Fd(std::stoi(arguments.at(0))));
  const int mark = std::stoi(arguments.at(1));
  order.argv.assign(arguments.begin() + 2, arguments.end());
  const SandboxPlan& plan = order.plan;
  if (order.gate) go_behind_gate(*order.gate);
  _exit(run_in_new_namespaces(plan.network == NetworkAccess::off, [&] {
    enter_new_root(plan.mounts);
    drop_privileges();
    // A filter costs far less than a network namespace.
    if (plan.network == NetworkAccess::guarded && !order.gate) install_offline_filter();
    const std::vector<Fd> locks = order.hold_files();
    if (chdir(order.cwd.c_str()) != 0) throw system_error("enter " + order.cwd.string());
    clearenv();
    for (const auto& [name, value] : plan.env) setenv(name.c_str(), value.c_str(), 1);
    read_all(Fd(mark).get());
    return first_process(order);
  }));
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "banyan: %s\n", error.what());
  _exit(1);
}

int run_as_child(const SandboxOrder& order) {
  const pid_t command = fork_or_throw();
  if (command == 0) become_program(order.argv, order.plan.own_session);
  return wait_for_child(command);
}

}  // namespace banyan
