#include "network/questions.h"

#include <algorithm>

#include "base/ids.h"
#include "base/thread.h"

namespace banyan {
namespace {

constexpr std::size_t most_open_questions = 16;
constexpr int most_waiters = 128;
constexpr std::size_t most_told_refusals = 20;

}  // namespace

ScopeExit Questions::attend(Audience audience) {
  const std::lock_guard lock(mutex_);
  const auto place = followers_.insert(followers_.end(), Follower{std::move(audience)});
  return ScopeExit([this, place] {
    const std::lock_guard leaving(mutex_);
    place->audience.answers = false;
    if (!has_answerer()) {
      while (!open_.empty()) close(std::shared_ptr(open_.front()), std::nullopt);
      rejected_.clear();
    }
    followers_.erase(place);
  });
}

bool Questions::has_answerer() const {
  return std::ranges::any_of(followers_, [](const Follower& follower) { return follower.audience.answers; });
}

bool Questions::was_rejected(const HostPort& host) const {
  const std::lock_guard lock(mutex_);
  return rejected_.contains(host);
}

bool Questions::can_ask(const HostPort& host) const {
  const std::lock_guard lock(mutex_);
  const auto same = std::ranges::find(open_, host, [](const auto& open) { return open->question.host; });
  const bool room = same != open_.end() ? (*same)->waiters < most_waiters : open_.size() < most_open_questions;
  return room && has_answerer() && !rejected_.contains(host);
}

bool Questions::ask(HostQuestion question, const std::function<bool()>& granted, const WaitCheck& check) {
  std::unique_lock lock(mutex_);
  if (!can_ask(question.host)) return false;
  auto place = std::ranges::find(open_, question.host, [](const auto& open) { return open->question.host; });
  if (place == open_.end()) {
    question.id = new_id('n');
    question.since = now();
    place = open_.insert(open_.end(), std::make_shared<Open>(Open{std::move(question)}));
    for (const Follower& follower : followers_) {
      if (follower.audience.on_asked) run_and_log_failure([&] { follower.audience.on_asked((*place)->question); });
    }
    changed_.notify_all();
    on_change_();
  }
  const std::shared_ptr<Open> open = *place;
  ++open->waiters;
  const ScopeExit leave([&] {
    const std::lock_guard leaving(mutex_);
    if (--open->waiters == 0) close(open, std::nullopt);
  });
  while (!changed_.wait_for(lock, std::chrono::milliseconds(2 * wait_check_ms),
                            [&] { return open->allowed.has_value(); })) {
    lock.unlock();
    check();
    const bool needless = granted();
    lock.lock();
    if (needless) close(open, true);
  }
  return *open->allowed;
}

void Questions::close(const std::shared_ptr<Open>& open, std::optional<bool> allowed) {
  if (open->allowed) return;
  open->allowed = allowed.value_or(false);
  std::erase(open_, open);
  if (allowed == false) rejected_.insert(open->question.host);
  for (const Follower& follower : followers_) {
    if (follower.audience.on_settled)
      run_and_log_failure([&] { follower.audience.on_settled(open->question, allowed); });
  }
  changed_.notify_all();
  on_change_();
}

void Questions::tell_refusal(const std::string& message) {
  const std::lock_guard lock(mutex_);
  for (auto& [audience, told] : followers_) {
    if (!audience.on_refused || told.size() >= most_told_refusals || !told.insert(message).second) continue;
    run_and_log_failure(std::bind_front(audience.on_refused, message));
  }
}

std::vector<HostQuestion> Questions::waiting() const {
  const std::lock_guard lock(mutex_);
  std::vector<HostQuestion> questions;
  questions.reserve(open_.size());
  for (const auto& open : open_) questions.push_back(open->question);
  return questions;
}

std::vector<HostQuestion> Questions::wait_for_change(const std::vector<std::string>& ids,
                                                     const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return !std::ranges::equal(waiting(), ids, {}, &HostQuestion::id); });
  return waiting();
}

bool Questions::answer(const std::string& id, bool allow) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(open_, id, [](const auto& open) { return open->question.id; });
  if (found == open_.end()) return false;
  close(std::shared_ptr(*found), allow);
  return true;
}

}  // namespace banyan
