#include "turn/tool_turns.h"

namespace banyan {

void ToolTurns::connect() {
  const std::lock_guard lock(mutex_);
  ++connections_;
}

void ToolTurns::disconnect() {
  const std::lock_guard lock(mutex_);
  if (--connections_ > 0) return;
  watch_.reset();
  last_turn_ = 0;
}

std::vector<std::string> ToolTurns::begin_call(const std::string& title) {
  const std::lock_guard lock(mutex_);
  if (calls_ > 0) {
    ++calls_;
    return {};
  }
  const bool same_burst = std::chrono::steady_clock::now() - last_end_ < settle_time;
  turn_ = std::make_unique<Turn>(session_, TurnStart{TurnKind::tool, title, last_turn_, same_burst});
  if (connections_ > 0 && !watch_ && turn_->id() != 0) {
    watch_ = std::make_unique<SettleWatch>(session_, [this](bool changed) {
      if (changed) save_settled_files(session_, "MCP connection");
    });
  }
  ++calls_;
  std::vector<std::string> notices = background_.end();
  notices.insert(notices.end(), turn_->notices().begin(), turn_->notices().end());
  return notices;
}

std::vector<std::string> ToolTurns::end_call() {
  const std::lock_guard lock(mutex_);
  if (--calls_ > 0) return {};
  background_.begin([this] { return session_.busy(); });
  ChangeSummary summary = std::exchange(turn_, nullptr)->finish();
  if (connections_ > 0 && summary.turn != 0) {
    last_turn_ = summary.turn;
    last_end_ = std::chrono::steady_clock::now();
  }
  return std::move(summary.notices);
}

void ToolTurns::stop() {
  const std::lock_guard lock(mutex_);
  watch_.reset();
  background_.end();
}

}  // namespace banyan
