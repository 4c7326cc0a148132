#include "turn/guard/background_guard.h"

#include <algorithm>

#include "base/thread.h"

namespace banyan {

void BackgroundGuard::begin(std::function<bool()> has_processes) noexcept {
  run_and_log_failure([&] {
    const std::lock_guard lock(mutex_);
    if (watch_ || !session_.record().sandboxed || !has_processes()) return;
    guard_ = std::make_unique<Guard>(session_, TurnKind::between);
    watch_ = std::make_unique<SettleWatch>(session_, [this, is_due = std::move(has_processes)](bool changed) {
      if (!guard_) return;
      if (!is_due()) return review(nullptr);
      if (changed) review(std::make_unique<Guard>(session_, TurnKind::between));
    });
  });
}

std::vector<std::string> BackgroundGuard::end() {
  const std::lock_guard lock(mutex_);
  watch_.reset();
  if (guard_) review(nullptr);
  return std::exchange(notices_, {});
}

void BackgroundGuard::review(std::unique_ptr<Guard> next) {
  guard_->review_without_checkpoints(true);
  std::ranges::move(guard_->take_notices(), std::back_inserter(notices_));
  guard_ = std::move(next);
}

}  // namespace banyan
