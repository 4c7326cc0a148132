#include "sandbox/landlock_command.h"

#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/json.h"
#include "gate/filter.h"
#include "gate/gate.h"
#include "os/children.h"
#include "os/handles.h"
#include "os/keeper.h"
#include "os/restrictions.h"

namespace banyan {
namespace {

constexpr int status_of_no_start = 127;

/// Follows no link on the way, and deletes no directory that holds anything. What fails is then simply not there.
void make_stand_in_link(const StandInLink& link) {
  Fd parent = try_open_canonical(link.directory);
  for (const fs::path& part : link.target.empty() ? link.relative : link.relative.parent_path()) {
    try_create_directory(parent, part, 0700);
    parent = try_open_beneath(parent, part, OpenAs::directory);
  }
  const std::string name = link.relative.filename();
  if (link.target.empty() || try_read_link(parent, name) == link.target.native()) return;
  if (const auto old = try_status(parent, name)) try_remove(parent, name, old->type);
  try_create_link(parent, name, link.target);
}

[[noreturn]] void become_confined(const json::value& order, const std::vector<std::string>& argv,
                                  std::optional<GateEnds>& gate) {
  private_directory(string_at(order, "scratch"));
  for (const json::value& link : array_at(order, "links")) {
    make_stand_in_link({string_at(link, "directory"), string_at(link, "relative"), string_at(link, "target")});
  }
  std::vector<PathRule> rules;
  for (const json::value& rule : array_at(order, "rules")) {
    rules.push_back({string_at(rule, "path"), static_cast<PathAccess>(integer_at(rule, "access"))});
  }
  const std::string cwd = string_at(order, "cwd");
  if (chdir(cwd.c_str()) != 0) throw system_error("enter " + cwd);
  restrict_to_paths(rules);
  mark_as_confined();
  drop_privileges();
  if (gate) gate->enter(true);
  if (!gate && !bool_at(order, "network")) install_offline_filter();

  clearenv();
  for (const auto& entry : object_at(order, "env")) setenv(entry.key_c_str(), entry.value().as_string().c_str(), 1);
  setenv("PWD", cwd.c_str(), 1);
  become_program(argv, static_cast<OwnSession>(integer_at(order, "session")));
}

}  // namespace

Command landlock_command(const LandlockLayout& layout, const fs::path& scratch, const SandboxPlan& plan,
                         const std::optional<GateTicket>& gate, Command command) {
  json::array rules;
  for (const auto& [path, access] : layout.rules) {
    rules.push_back(json::object{{"path", path.native()}, {"access", static_cast<int>(access)}});
  }
  json::array links;
  for (const auto& [directory, relative, target] : layout.links) {
    links.push_back(
        json::object{{"directory", directory.native()}, {"relative", relative.native()}, {"target", target.native()}});
  }
  json::object env;
  for (const auto& [name, value] : layout.env) env[name] = value;
  json::object order{{"rules", std::move(rules)},
                     {"links", std::move(links)},
                     {"env", std::move(env)},
                     {"scratch", scratch.native()},
                     {"network", plan.network == NetworkAccess::open},
                     {"session", static_cast<int>(plan.own_session)},
                     {"cwd", command.cwd.native()}};

  if (gate) order["gate"] = {{"socket", gate->socket}, {"secret", gate->secret}};

  const int number = pass_file(command, json::serialize(order));
  command.argv.insert(command.argv.begin(), {own_executable(), std::string(landlock_argument), std::to_string(number)});
  // It starts outside the sandbox, where a variable such as LD_PRELOAD must not reach it.
  command.cwd = "/";
  command.env.clear();
  return command;
}

int run_under_landlock(std::vector<std::string> arguments) noexcept try {
  const json::value order = parse_json(read_all(Fd(std::stoi(arguments.at(0))).get()));
  arguments.erase(arguments.begin());
  const auto remove_scratch = [&] {
    std::error_code left_for_the_next_daemon;
    fs::remove_all(string_at(order, "scratch"), left_for_the_next_daemon);
  };
  const json::value& ticket = member(order, "gate");
  std::optional<GateEnds> gate;
  if (!ticket.is_null()) gate.emplace();
  const auto keep_gate = [&] {
    if (gate) gate->keep({string_at(ticket, "socket"), string_at(ticket, "secret")});
  };
  return keep_command([&] { become_confined(order, arguments, gate); }, keep_gate, remove_scratch);
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "banyan: %s\n", error.what());
  return status_of_no_start;
}

}  // namespace banyan
