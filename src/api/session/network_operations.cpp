// `banyan network`. None of these is a tool, so no agent can call them.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/typed.h"
#include "base/text.h"
#include "network/networks.h"
#include "sandbox/plan.h"
#include "session/sessions.h"
#include "settings/edit.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::int64_t usual_log_length = 100;

struct HostArguments {
  BANYAN_POSITIONAL(std::string, host, "HOST or HOST:PORT, as in example.com, *.example.com or localhost:5432");
  BANYAN_OPTION(bool, global, "For all sessions, instead of the workspace's");
};
BOOST_DESCRIBE_STRUCT(HostArguments, (), (host, global));

struct HostGrant {
  std::string host;
  std::optional<std::string> workspace;
  bool changed = false;
};
BOOST_DESCRIBE_STRUCT(HostGrant, (), (host, workspace, changed));

std::string whose_hosts(const std::optional<std::string>& workspace) {
  return workspace ? "the workspace " + *workspace : "all sessions";
}

ListSetting list_of_hosts(Request& request, bool global) try {
  return {hosts_setting, global ? "" : request.workspace().name};
} catch (const Error& error) {
  if (!request.options().workspace.empty()) throw;
  throw Error(error.kind(), error.what(), "Name a workspace with -w, or pass --global.");
}

void tell_if_unguarded(Request& request, const Settings& settings) {
  const NetworkAccess access = network_access(settings);
  if (access == NetworkAccess::open) request.notice("sandbox.network is true, so sessions reach every host.");
  if (access == NetworkAccess::off) request.notice("sandbox.network is false, so sessions reach no host at all.");
}

HostGrant allow_host(Request& request, const HostArguments& given) {
  const std::string host = require_host(given.host).text();
  const Directories& directories = request.services().directories;
  const ListSetting list = list_of_hosts(request, given.global);
  const bool added = add_to_list(directories, list, host);
  tell_if_unguarded(request, Settings::of_user(directories, list.workspace));
  return {host, unless_empty(list.workspace), added};
}

std::string allowed_host_text(const HostGrant& grant) {
  return fmt::format("{} is {} allowed for {}.", grant.host, grant.changed ? "now" : "already",
                     whose_hosts(grant.workspace));
}

HostGrant remove_host(Request& request, const HostArguments& given) {
  const Services& services = request.services();
  const auto host = HostPort::parse(given.host);
  const auto session = given.global ? nullptr : request.named_session();
  if (session && host && session->host().networks.of(*session)->allowances.revoke_for_session(*host)) {
    request.notice(fmt::format("{} is no longer allowed for session {}.", host->text(), session->id()));
    return {host->text()};
  }
  const ListSetting list = list_of_hosts(request, given.global);
  bool removed = false;
  for (const std::string& written : values_in(services.directories, list)) {
    const bool same = written == given.host || (host && HostPort::parse(written) == host);
    if (same && remove_from_list(services.directories, list, written)) removed = true;
  }
  if (removed) return {host ? host->text() : given.host, unless_empty(list.workspace), true};
  throw Error(
      ErrorKind::not_found,
      fmt::format("{} is not among the hosts of {}", printable(given.host), whose_hosts(unless_empty(list.workspace))),
      "`banyan network list` shows where each comes from. Those for all sessions take --global.");
}

std::string removed_host_text(const HostGrant& grant) {
  return grant.changed ? fmt::format("{} is no longer allowed for {}.", grant.host, whose_hosts(grant.workspace)) : "";
}

BOOST_DEFINE_ENUM_CLASS(GrantedFor, workspace, global);

struct ListedHost {
  std::string host;
  std::string reason;
  std::optional<GrantedFor> granted;  // if it is in the user's settings
};
BOOST_DESCRIBE_STRUCT(ListedHost, (), (host, reason, granted));

struct HostList {
  std::vector<ListedHost> hosts;
};
BOOST_DESCRIBE_STRUCT(HostList, (), (hosts));

struct HostListArguments {
  BANYAN_OPTION(bool, global, "Only the grants for all sessions");
};
BOOST_DESCRIBE_STRUCT(HostListArguments, (), (global));

HostList list_hosts(Request& request, const HostListArguments& given) {
  const Directories& directories = request.services().directories;
  HostList list;
  const auto add_granted = [&](const std::string& workspace) {
    for (const std::string& written : values_in(directories, {hosts_setting, workspace})) {
      const bool valid = HostPort::parse(written).has_value();
      list.hosts.push_back({written,
                            valid ? "granted for " + whose_hosts(unless_empty(workspace)) : "ignored: not a host",
                            workspace.empty() ? GrantedFor::global : GrantedFor::workspace});
    }
  };
  add_granted("");
  if (given.global) return list;
  const auto session = request.session();
  if (const auto workspace = request.services().workspaces.with_id(session->record().workspace_id)) {
    add_granted(workspace->name);
  }
  tell_if_unguarded(request, session->settings());
  const auto network = session->host().networks.of(*session);
  KnownHosts known = network->allowances.of_session();
  known.add(network->allowances.looked_up(true));
  for (const auto& [host, reason] : known.hosts) list.hosts.push_back({host.text(), reason});
  return list;
}

std::string host_list_text(const HostList& list) {
  std::vector<Strings> rows;
  rows.reserve(list.hosts.size());
  for (const auto& [host, reason, granted] : list.hosts) rows.push_back({host, reason});
  return printable(table(rows));
}

struct NetworkLogArguments {
  BANYAN_OPTION(bool, global, "Of all sessions, instead of the workspace's");
  BANYAN_OPTION(std::int64_t, limit, "How many of the latest entries. Default 100", .minimum = 1) = usual_log_length;
};
BOOST_DESCRIBE_STRUCT(NetworkLogArguments, (), (global, limit));

struct LoggedHost {
  std::string session;
  Traffic traffic{};
  std::string host;
  std::optional<int> port;
  bool allowed = false;
  std::string reason;
  std::int64_t count = 0;
  IsoTime first, last;
};
BOOST_DESCRIBE_STRUCT(LoggedHost, (), (session, traffic, host, port, allowed, reason, count, first, last));

struct ShownNetworkLog {
  std::vector<LoggedHost> entries;
};
BOOST_DESCRIBE_STRUCT(ShownNetworkLog, (), (entries));

/// Nothing outside any workspace, where the log is that of all sessions.
std::optional<std::string> workspace_of_log(Request& request) try {
  return request.workspace().id;
} catch (const Error&) {
  if (!request.options().workspace.empty()) throw;
  return std::nullopt;
}

ShownNetworkLog show_network_log(Request& request, const NetworkLogArguments& given) {
  const auto session = given.global ? nullptr : request.named_session();
  const auto workspace = given.global || session ? std::nullopt : workspace_of_log(request);
  auto entries = request.services().sessions.host().networks.log().read(
      workspace, session ? std::optional(session->id()) : std::nullopt,
      std::min<std::int64_t>(given.limit, INT32_MAX) + 1);
  if (std::ssize(entries) > given.limit) {
    entries.erase(entries.begin());
    request.notice("Earlier entries are left out. --limit shows more.");
  }
  if (entries.empty()) request.notice("No host has been reached or refused.");
  ShownNetworkLog log;
  for (const LogEntry& entry : entries) {
    log.entries.push_back({entry.session, entry.traffic, entry.host.host, unless_empty(entry.host.port), entry.allowed,
                           entry.reason, entry.count, IsoTime{entry.first}, IsoTime{entry.last}});
  }
  return log;
}

std::string network_log_text(const ShownNetworkLog& log) {
  std::vector<Strings> rows;
  rows.reserve(log.entries.size());
  for (const LoggedHost& entry : log.entries) {
    rows.push_back({time_ago(entry.last.time), entry.session, entry.allowed ? "reached" : "refused",
                    std::string(word_of(entry.traffic)), HostPort{entry.host, entry.port.value_or(0)}.text(),
                    counted(entry.count, "time"), entry.reason});
  }
  return printable(table(rows));
}

}  // namespace

Operations network_operations() {
  return {
      {.name = "network.allow",
       .effect = Effect::records,
       .summary = "Let sessions reach a host without asking",
       .handler = handler_of<allow_host, allowed_host_text>},
      {.name = "network.remove",
       .effect = Effect::records,
       .summary = "Take back the grant of a host",
       .handler = handler_of<remove_host, removed_host_text>},
      {.name = "network.list",
       .summary = "List the hosts that sessions reach without asking, and why",
       .handler = handler_of<list_hosts, host_list_text>},
      {.name = "network.log",
       .summary = "Show what sessions reached and were refused",
       .handler = handler_of<show_network_log, network_log_text>},
  };
}

}  // namespace banyan
