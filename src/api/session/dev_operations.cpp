// `banyan dev`.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/progress.h"
#include "api/shared_arguments.h"
#include "api/typed.h"
#include "base/mapped.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "repository/sibling_links.h"
#include "run/dev_servers.h"
#include "sandbox/advice.h"
#include "session/drift.h"
#include "session/sessions.h"
#include "turn/captured_scope.h"

namespace banyan {
namespace {

constexpr int mainline_dev_ports = 20990;  // just below the directions'
constexpr Timestamp dev_start_wait_ms = 5000;

BOOST_DEFINE_ENUM_CLASS(DevAction, start, stop, restart, status, logs);

struct DevArguments {
  BANYAN_OPTIONAL_POSITIONAL(DevAction, action, "What to do; without it, start") = DevAction::start;
  BANYAN_OPTIONAL_POSITIONAL(Strings, projects, "Only these");
  ScopeArguments scope;
};
BOOST_DESCRIBE_STRUCT(DevArguments, (), (action, projects, scope));

struct ShownDevServer : DevServer {
  Omittable<std::string> log;
};
BOOST_DESCRIBE_STRUCT(ShownDevServer, (DevServer), (log));

struct DevReport {
  std::vector<ShownDevServer> servers;
  int exit_code = 0;
};
BOOST_DESCRIBE_STRUCT(DevReport, (), (servers));

/// The session in which this place's servers run, if there is one.
std::shared_ptr<Session> dev_session_like(const Sessions& sessions, const SessionRecord& like) {
  for (const auto& session : sessions.in_memory()) {
    const SessionRecord& record = session->record();
    if (session->existing_part<DevServers>() && record.workspace_id == like.workspace_id &&
        record.direction_id == like.direction_id &&
        (!like.workspace_id.empty() || record.scope.primary().path == like.scope.primary().path))
      return session;
  }
  return nullptr;
}

DevReport dev_report(const SessionScope& place, const std::shared_ptr<Session>& running, const Strings& projects,
                     bool with_logs) {
  DevReport report;
  const auto servers = running ? running->existing_part<DevServers>() : nullptr;
  for (const DevServer& server : servers ? servers->list() : configured_dev_servers(place)) {
    if (!projects.empty() && std::ranges::count(projects, server.project) == 0) continue;
    report.servers.push_back({server});
    if (servers && (with_logs || server.state == DevState::exited))
      report.servers.back().log = servers->log(server.project);
  }
  return report;
}

void require_dev_commands(const DevReport& known, const Strings& projects) {
  const char* hint = "Name one in the project's .banyan.toml, as in commands.dev = \"npm run dev -- --port $PORT\".";
  for (const std::string& project : projects) {
    if (std::ranges::count(known.servers, project, &DevServer::project) == 0)
      throw Error(ErrorKind::not_found, project + " is no project with a dev server", hint);
  }
  if (known.servers.empty()) throw Error(ErrorKind::not_found, "no project has a dev server", hint);
}

DevReport start_dev_servers(Request& request, const std::shared_ptr<Session>& session, const Strings& projects) {
  {
    const auto work = session->begin_work();
    std::ranges::for_each(keep_siblings_linked(*session), request.notifier());
    // No turn, since the user and agents go on working beside the servers.
    CapturedScope(*session).create({Occasion::manual}, "before the dev servers");
    const auto direction = Directions(request.services().database).with_id(session->record().direction_id);
    session->part<DevServers>()->start(projects, direction ? direction->port : mainline_dev_ports);
  }
  show_progress(request, "waiting for the servers");
  for (const Timestamp deadline = now() + dev_start_wait_ms;; wait_readable({}, 20)) {
    DevReport report = dev_report(*session, session, projects, false);
    throw_if_stopped(request.stop());
    if (now() < deadline && std::ranges::count(report.servers, DevState::starting, &DevServer::state) > 0) continue;
    for (const ShownDevServer& server : report.servers) {
      if (server.state != DevState::exited) continue;
      report.exit_code = 1;
      const fs::path& folder = session->scope().root(server.project).path;
      std::ranges::for_each(suggest_grants(server.log.value_or(""), folder, session->sandbox_policy()),
                            request.notifier());
    }
    return report;
  }
}

DevReport control_dev_servers(Request& request, const DevArguments& given) {
  Sessions& sessions = request.services().sessions;
  if (request.named_session())
    throw Error(ErrorKind::usage, "dev servers have a session of their own", "Leave out -s.");
  const auto place = request.session(SessionKind::dev);
  const auto lock = request.services().direction_locks.recovering().lock(
      {"/dev " + place->record().workspace_id + place->record().direction_id});
  auto running = dev_session_like(sessions, place->record());
  DevReport known = dev_report(*place, running, given.projects, given.action == DevAction::logs);
  require_dev_commands(known, given.projects);
  if (given.action == DevAction::status || given.action == DevAction::logs) return known;

  if (running && given.action != DevAction::start)
    running->part<DevServers>()->stop_some(mapped(known.servers, &DevServer::project));
  if (running && (staleness(running->record(), request.services().database) || !running->busy()))
    sessions.remove(*std::exchange(running, nullptr));
  if (given.action == DevAction::stop) return dev_report(*place, running, given.projects, false);
  if (!running) running = request.saved_session();
  running->set_caller(request.caller());
  return start_dev_servers(request, running, given.projects);
}

std::string dev_text(const DevReport& report, const DevArguments& given) {
  std::vector<Strings> rows;
  std::string logs;
  for (const ShownDevServer& server : report.servers) {
    std::string state(word_of(server.state));
    if (server.exit_status) state += fmt::format(" with status {}", *server.exit_status);
    if (server.state == DevState::starting) state = "running, not listening at $PORT yet";
    rows.push_back({server.project, server.url.value_or(""), state});
    auto lines = split(server.log ? std::string_view(*server.log) : "", '\n');
    if (given.action != DevAction::logs && lines.size() > 20) lines.erase(lines.begin(), lines.end() - 20);
    if (!lines.empty()) logs += fmt::format("== {}\n{}\n", server.project, fmt::join(lines, "\n"));
  }
  return logs + (given.action == DevAction::logs && !logs.empty() ? "" : table(rows));
}

struct DevWatchArguments {
  BANYAN_OPTION(bool, logs, "");
};
BOOST_DESCRIBE_STRUCT(DevWatchArguments, (), (logs));

/// It keeps the session in memory, so that the log of a server that has ended stays.
DevReport follow_dev_servers(Request& request, const DevWatchArguments& given) {
  const auto place = request.session();
  std::string last;
  std::shared_ptr<Session> running;
  for (; !request.stop().stop_requested(); wait_readable({}, 250)) {
    running = dev_session_like(request.services().sessions, place->record());
    json::value report = json_of(dev_report(*place, running, {}, given.logs));
    if (std::string text = public_json(report); std::exchange(last, text) != text)
      request.client().event(std::move(report));
  }
  return {};
}

}  // namespace

Operations dev_operations() {
  return {
      {.name = "dev",
       .reach = Reach::direction,
       .effect = Effect::executes,
       .summary = "Start or stop the projects' dev servers, in the sandbox",
       .handler = handler_of<control_dev_servers, dev_text>},
      {.name = "servers.follow",
       .door = Door::internal,
       .summary = "Send the dev servers as an event at once, and then whenever they change",
       .handler = handler_of<follow_dev_servers>},
  };
}

}  // namespace banyan
