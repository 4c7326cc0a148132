#include "network/allowances.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "gate/proxy.h"
#include "network/remotes.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr Timestamp once_lasts_ms = 60'000;
constexpr Timestamp agent_start_lasts_ms = 30'000;
/// So that a burst of connections reads the settings once.
constexpr Timestamp looked_up_kept_ms = 2000;

bool has_variable(pid_t process, const std::string& name) {
  const Fd file(open(fmt::format("/proc/{}/environ", process).c_str(), O_RDONLY | O_CLOEXEC));
  return file && ('\0' + read_all(file.get())).find('\0' + name + '=') != std::string::npos;
}

}  // namespace

HostPort require_host(std::string_view text) {
  // As an address, 5432 would be 0.0.21.56.
  if (!text.empty() && text.size() <= 5 && text.find_first_not_of("0123456789") == std::string_view::npos) {
    throw Error(ErrorKind::usage, fmt::format("\"{}\" is not a host", text),
                fmt::format("For that port of this machine, give localhost:{}.", text));
  }
  const auto url = Url::parse(text);
  if (const auto host = url ? url->server : HostPort::parse(text)) return *host;
  throw Error(ErrorKind::usage, fmt::format("\"{}\" is not a host", printable(utf8_prefix(text, 300))),
              "Give a name or an address, with or without a port: example.com, *.example.com or localhost:5432.");
}

Allowances::Allowances(SessionScope session, Registries& registries, RemoteOrigins& origins)
    : session_(std::move(session)), registries_(registries), origins_(origins) {}

KnownHosts Allowances::at_hand() {
  KnownHosts known;
  for (const std::string& text : session_.settings().list(hosts_setting)) {
    if (const auto host = HostPort::parse(text)) known.hosts.push_back({*host, "granted"});
  }
  for (auto& [name, value] : proxy_variables(session_.caller().env)) known.proxies.push_back(std::move(value));
  known.add(of_session());
  return known;
}

KnownHosts Allowances::of_session() {
  KnownHosts known;
  const std::lock_guard lock(mutex_);
  if (!granted_) {
    const auto rows =
        session_.host().database.values("SELECT host FROM session_hosts WHERE session = ?", {session_.id()});
    granted_.emplace();
    for (const std::string& host : rows) granted_->push_back(require_host(host));
  }
  for (const HostPort& host : *granted_) known.hosts.push_back({host, "granted for the session"});
  for (const HostPort& host : agent_.needed) known.hosts.push_back({host, "needed by " + agent_.name});
  known.proxies.insert(known.proxies.end(), agent_.proxies.begin(), agent_.proxies.end());
  return known;
}

KnownHosts Allowances::remotes(const UsersFiles& user) const {
  KnownHosts known = hosts_of_remotes({}, user);
  for (const auto& settings : origins_.users_settings(session_.scope())) known.add(hosts_of_remotes(settings, user));
  return known;
}

KnownHosts Allowances::looked_up(bool registries) {
  Kept& kept = registries ? packages_ : remotes_;
  const std::lock_guard lock(kept.mutex);
  if (std::abs(now() - kept.at) > looked_up_kept_ms) {
    const UsersFiles user(session_.sandbox_policy());
    kept.known = remotes(user);
    if (registries) kept.known.add(registries_.of(user));
    kept.at = now();
  }
  return kept.known;
}

void Allowances::grant_for_session(const HostPort& host) {
  session_.host().database.execute(
      "INSERT OR IGNORE INTO session_hosts (session, host) SELECT id, ? FROM sessions WHERE id = ?",
      {host.text(), session_.id()});
  const std::lock_guard lock(mutex_);
  granted_.reset();
}

bool Allowances::revoke_for_session(const HostPort& host) {
  const int removed = session_.host().database.execute("DELETE FROM session_hosts WHERE session = ? AND host = ?",
                                                       {session_.id(), host.text()});
  const std::lock_guard lock(mutex_);
  granted_.reset();
  return removed > 0;
}

void Allowances::grant_once(const HostPort& host, pid_t process) {
  const std::lock_guard lock(mutex_);
  std::erase_if(once_, [](const auto& entry) { return entry.second < now(); });
  once_[{host, process}] = now() + once_lasts_ms;
}

bool Allowances::has_once(const HostPort& host, pid_t process) {
  const std::lock_guard lock(mutex_);
  const auto found = once_.find({host, process});
  return found != once_.end() && found->second >= now();
}

void Allowances::admit_agent(const AgentHosts& agent) {
  const std::lock_guard lock(mutex_);
  agent_ = agent;
  agent_started_at_ = now();
}

bool Allowances::is_needless(const HostPort& host, pid_t process) {
  const std::lock_guard lock(mutex_);
  const auto covers = [&](const HostPort& rule) { return rule.covers_host(host.host); };
  const bool starting = now() - agent_started_at_ < agent_start_lasts_ms;
  return (std::ranges::any_of(agent_.needless, covers) ||
          (starting && std::ranges::any_of(agent_.needless_at_start, covers))) &&
         !has_variable(process, agent_.command_variable);
}

}  // namespace banyan
