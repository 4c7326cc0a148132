#pragma once

#include "agent/hosts.h"
#include "network/registries.h"
#include "network/remote_origins.h"

namespace banyan {

/// The list in the user's settings that `banyan network allow` adds to.
inline constexpr const char* hosts_setting = "sandbox.hosts";

/// Throws, saying what a host looks like, if the text is none.
HostPort require_host(std::string_view text);

/// What one session reaches without asking.
class Allowances {
 public:
  Allowances(SessionScope session, Registries& registries, RemoteOrigins& origins);

  /// The user's grants, the agent's hosts and the proxies in the environment, all at little cost.
  KnownHosts at_hand();
  /// Those of them that hold for this session alone.
  KnownHosts of_session();
  /// Git's remotes, and with `registries` those too, which may take a second the first time.
  KnownHosts looked_up(bool registries);

  void grant_for_session(const HostPort& host);
  /// False if there was no such grant.
  bool revoke_for_session(const HostPort& host);

  /// "Once" lasts a minute, for one process: a program seldom makes only one connection.
  void grant_once(const HostPort& host, pid_t process);
  bool has_once(const HostPort& host, pid_t process);

  void admit_agent(const AgentHosts& agent);
  /// Whether a process in the agent's sandbox asks for a host that the agent can do without.
  bool is_needless(const HostPort& host, pid_t process);

 private:
  struct Kept {
    std::mutex mutex;
    KnownHosts known;
    Timestamp at = 0;
  };

  KnownHosts remotes(const UsersFiles& user) const;

  const SessionScope session_;
  Registries& registries_;
  RemoteOrigins& origins_;
  Kept remotes_;
  Kept packages_;
  std::mutex mutex_;
  std::optional<std::vector<HostPort>> granted_;
  std::map<std::pair<HostPort, pid_t>, Timestamp> once_;
  AgentHosts agent_;
  Timestamp agent_started_at_ = 0;
};

}  // namespace banyan
