#pragma once

#include <thread>

#include "turn/open_turn.h"

namespace banyan {

/// Keeps out of a prompt's turn what changes while its agent rests, which is what the user saves.
///
/// An agent announces a tool and runs it at once, so a change that is seen just before the announcement may be the
/// tool's. A change therefore counts as the user's only if the agent is still resting a moment after it was seen.
class RestWatch {
 public:
  /// Describes the agent's processes, which may write without any tool running. Two equal values mean that none can
  /// have in between; nothing means that it cannot be told.
  using Processes = std::function<std::optional<std::string>()>;

  RestWatch(const SessionScope& session, std::shared_ptr<OpenTurn> turn, Processes processes);
  /// Call it once the agent has answered, when no announcement can be under way: it takes a last look.
  ~RestWatch();

 private:
  struct Rest {
    std::uint64_t tools = 0;
    std::string processes;
    Checkpoint files;  // as the rest began, or as they were last disowned
  };

  void watch(const std::stop_token& stop);
  void look();
  void confirm();

  const SessionScope& session_;
  std::shared_ptr<OpenTurn> turn_;
  Processes processes_;
  std::optional<Rest> rest_;
  std::optional<Checkpoint> seen_;  // differs from the rest's files, and is yet to be confirmed
  std::jthread thread_;
};

}  // namespace banyan
