#pragma once

#include <thread>

#include "index/node.h"
#include "session/session.h"

namespace banyan {

/// How long files must rest for a burst of changes to count as settled.
inline constexpr std::chrono::milliseconds settle_time{2000};

/// Tells, on a thread of its own, when a session's files are at rest. It looks at the file tables and reads no file.
class SettleWatch {
 public:
  /// Is called again and again while they rest. `changed` stays true until a call has returned without throwing.
  using AtRest = std::function<void(bool changed)>;

  SettleWatch(const SessionScope& session, AtRest at_rest);

 private:
  void watch(const std::stop_token& stop);
  enum class Change : std::uint8_t { none, ignored, visible };

  Change take_changes();

  const SessionScope& session_;
  AtRest at_rest_;
  std::map<fs::path, NodePtr> trees_;
  std::jthread thread_;
};

/// Saves a checkpoint that belongs to no turn, unless the session's latest has the same files.
void save_settled_files(const SessionScope& session, const std::string& label);

}  // namespace banyan
