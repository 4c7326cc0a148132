#pragma once

#include <atomic>
#include <list>
#include <thread>

#include "network/session_network.h"

namespace banyan {

/// The sessions' networks, and the socket at which their gates ask.
class Networks {
 public:
  /// `on_change` is called whenever a question opens or closes.
  Networks(Database& database, const Directories& directories, std::function<void()> on_change);
  ~Networks();

  /// Made on first use, and one for all the views of a session.
  std::shared_ptr<SessionNetwork> of(const SessionScope& session);
  std::vector<std::shared_ptr<SessionNetwork>> all() const;

  /// It is honoured for as long as it is held or the session is in memory.
  GateTicket ticket(const SessionScope& session, bool under_landlock, bool for_agent = false);

  RemoteOrigins& remote_origins() { return origins_; }
  NetworkLog& log() { return log_; }

  /// Saves the log, and forgets the networks that nobody holds, but for those of these sessions.
  void tend(const std::set<std::string>& sessions);

 private:
  struct Entry {
    std::shared_ptr<SessionNetwork> network;
    std::string secret;
  };
  struct Link {
    Fd socket;
    std::atomic<bool> ended = false;
    std::jthread thread;
  };

  Entry entry_of(const SessionScope& session);
  void accept_links(const Fd& listener);
  void serve(const Fd& link);
  bool is_server_of_direction(const SessionScope& session, SocketCookie server, int port) const;
  Verdict answer(const GateQuestion& question, const Fd& link);

  const fs::path socket_;
  const std::function<void()> on_change_;
  Machine machine_;
  Registries registries_;
  RemoteOrigins origins_;
  NetworkLog log_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry> by_session_;
  Wakeup stopping_;
  std::jthread acceptor_;
};

/// Opens a session's network to its agent's hosts, and marks the sandbox of this policy as the agent's own.
void admit_agent(const SessionScope& session, const AgentHosts& hosts, SandboxPolicy& policy);

/// Follows a session's network for as long as it lives, and gathers the refusals that nobody was asked about.
class NetworkWatch {
 public:
  NetworkWatch(const SessionScope& session, Audience audience);

  std::vector<std::string> refusals() const;

 private:
  Audience gathering(Audience audience);

  const std::shared_ptr<SessionNetwork> network_;
  mutable std::mutex mutex_;
  std::vector<std::string> refusals_;
  const ScopeExit attendance_;
};

}  // namespace banyan
