#pragma once

#include "turn/guard/background_guard.h"
#include "turn/settle_watch.h"
#include "turn/turn.h"

namespace banyan {

/// Makes turns of the tool calls that can write and lie outside a chat's turn and a run.
///
/// A turn ends with its last call, not when the files settle, so that what the user saves a moment later is not taken
/// for the agent's. On an MCP connection the next call of the same burst opens it again.
class ToolTurns : public SessionPart {
 public:
  explicit ToolTurns(Session& session) : session_(session) {}

  void connect();
  void disconnect();
  bool connected() const override { return connections_ > 0; }

  /// Both return notices. `begin_call` throws `CheckpointFailure`, and then the call must not be made.
  std::vector<std::string> begin_call(const std::string& title);
  std::vector<std::string> end_call();

  void stop() override;

 private:
  Session& session_;
  std::mutex mutex_;
  std::atomic<int> connections_ = 0;
  int calls_ = 0;
  std::unique_ptr<Turn> turn_;
  std::int64_t last_turn_ = 0;
  std::chrono::steady_clock::time_point last_end_;
  std::unique_ptr<SettleWatch> watch_;  // for what the client's own tools and background commands change
  BackgroundGuard background_{session_};
};

}  // namespace banyan
