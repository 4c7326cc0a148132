#pragma once

#include <memory>
#include <string>

namespace banyan {

/// Where a gate asks the daemon, and the secret that says for which session.
struct GateTicket {
  std::string socket;
  std::string secret;
  std::shared_ptr<void> network;  // in the daemon, keeps the ticket valid
};

}  // namespace banyan
