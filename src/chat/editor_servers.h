#pragma once

#include <mutex>

#include "agent/acp_types.h"
#include "session/session.h"

namespace banyan {

/// The MCP servers that an editor has asked for. They are never stored, since their variables hold secrets.
class EditorServers : public SessionPart {
 public:
  explicit EditorServers(Session& /*owner*/) {}

  std::vector<McpServerCommand> get() const {
    const std::lock_guard lock(mutex_);
    return servers_;
  }
  void set(std::vector<McpServerCommand> servers) {
    const std::lock_guard lock(mutex_);
    servers_ = std::move(servers);
  }

 private:
  mutable std::mutex mutex_;
  std::vector<McpServerCommand> servers_;
};

}  // namespace banyan
