#pragma once

#include "gate/messages.h"
#include "network/allowances.h"
#include "network/machine.h"
#include "network/names.h"
#include "network/network_log.h"
#include "network/questions.h"

namespace banyan {

/// What all the gates of one session share.
struct SessionNetwork {
  SessionNetwork(const SessionScope& scope, Registries& registries, RemoteOrigins& origins,
                 std::function<void()> on_change)
      : session(scope), allowances(scope, registries, origins), questions(std::move(on_change)) {}

  void add_server(SocketCookie cookie);
  bool has_server(SocketCookie cookie);

  const SessionScope session;
  Allowances allowances;
  Questions questions;
  Names names;

 private:
  std::mutex mutex_;
  std::set<SocketCookie> servers_;
};

/// Who has come to the daemon with a question.
struct GateAsker {
  SessionNetwork& network;
  bool is_agent = false;  // its gate is that of the agent's own sandbox
  WaitCheck check;
  /// Whether a server is one of the asker's direction, whichever of its sessions started it.
  std::function<bool(SocketCookie server, int port)> is_directions;
};

/// Decides on a gate's question, asks the user if need be, and logs the outcome.
Verdict judge(const GateQuestion& question, const GateAsker& asker, Machine& machine, NetworkLog& log);

}  // namespace banyan
