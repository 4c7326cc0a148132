#include "turn/rest_watch.h"

#include "base/pause.h"
#include "base/thread.h"
#include "turn/captured_scope.h"

namespace banyan {
namespace {

constexpr std::chrono::milliseconds rest_poll{200};
/// How long an announcement may take from the agent to its turn's list of tools.
constexpr std::chrono::milliseconds announcement_delay{500};

}  // namespace

RestWatch::RestWatch(const SessionScope& session, std::shared_ptr<OpenTurn> turn, Processes processes)
    : session_(session), turn_(std::move(turn)), processes_(std::move(processes)) {
  thread_ = start_thread([this](const std::stop_token& stop) { watch(stop); });
}

RestWatch::~RestWatch() {
  thread_ = {};
  try {
    if (!rest_ || turn_->tools().rest() != rest_->tools) return;
    look();
    confirm();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The changes stay the turn's, whose last checkpoint reports a failure that lasts.
  }
}

void RestWatch::watch(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  for (Clock::duration pause = rest_poll; pause_for(pause, stop);) {
    const auto started = Clock::now();
    try {
      confirm();
      look();
    } catch (const std::exception&) {
      rest_.reset();
      seen_.reset();
    }
    // A root that cannot be watched is read whole each time, which may take only a small share of a core.
    pause = std::max<Clock::duration>(seen_ ? announcement_delay : rest_poll, 10 * (Clock::now() - started));
  }
}

void RestWatch::look() {
  const auto tools = turn_->tools().rest();
  seen_.reset();
  if (rest_ && tools == rest_->tools) {
    Checkpoint present = CapturedScope(session_).capture();
    if (session_.host().checkpoints.same_state(rest_->files, present)) {
      rest_->files = std::move(present);
    } else {
      seen_ = std::move(present);
    }
    return;
  }
  rest_.reset();
  if (auto processes = tools ? processes_() : std::nullopt) {
    Checkpoint present = CapturedScope(session_).capture();
    rest_ = {*tools, std::move(*processes), std::move(present)};
  }
}

void RestWatch::confirm() {
  auto seen = std::exchange(seen_, std::nullopt);
  if (!seen) return;
  if (processes_() != rest_->processes || turn_->tools().rest() != rest_->tools) return rest_.reset();
  turn_->disown(rest_->files, *seen);
  rest_->files = std::move(*seen);
}

}  // namespace banyan
