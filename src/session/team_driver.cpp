// The thread that gives one orchestrator or member its messages, turn after turn.
#include <fmt/format.h>

#include "base/text.h"
#include "session/chat.h"
#include "session/member_text.h"
#include "session/prompt.h"
#include "session/sessions.h"
#include "session/team.h"
#include "session/team_limits.h"
#include "store/database.h"

namespace banyan {
namespace {

std::string prompt_of(std::vector<TeamMessage>& messages) {
  std::string text = messages.front().text;
  std::size_t taken = 1;
  for (; taken < messages.size() && text.size() + messages[taken].text.size() + 2 <= prompt_limit; ++taken) {
    text += "\n\n" + messages[taken].text;
  }
  messages.resize(taken);
  return text;
}

}  // namespace

void Teams::wake(const std::shared_ptr<Session>& session) {
  if (shut_down_) return;
  std::erase_if(drivers_, [](const auto& entry) { return entry.second.retired; });
  Driver& driver = drivers_[session->id()];
  driver.again = driver.thread.joinable();
  if (driver.again) return;
  // The parent is held so that its agent stays up for the result.
  const auto member = store_.member(session->id());
  auto parent = member ? sessions_.open(member->parent, session->caller()) : nullptr;
  driver.thread = std::jthread([this, session, parent](const std::stop_token& stop) { drive(session, stop); });
}

void Teams::drive(const std::shared_ptr<Session>& session, const std::stop_token& stop) {
  for (;;) {
    try {
      take_turns(*session, stop);
    } catch (const std::exception& failure) {
      try {
        const std::lock_guard lock(mutex_);
        conclude(*session, MemberState::failed, std::string(trim(describe(failure))));
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // The store is full or broken. The next daemon marks the session as interrupted.
      }
    }
    const std::lock_guard lock(mutex_);
    if (shut_down_) return;
    Driver& driver = drivers_.at(session->id());
    driver.retired = !std::exchange(driver.again, false);
    if (driver.retired) return;
  }
}

void Teams::take_turns(Session& session, const std::stop_token& stop) {
  const std::string& id = session.id();
  for (bool automatic = false;;) {
    // Before the state is read: whoever ends the session afterwards also stops this chat, which then begins no turn.
    auto chat = session.part<Chat>();
    const std::string idleness = await_turn(session, *chat, automatic, stop);
    std::optional<TurnResult> result;
    if (automatic) result = idleness.empty() ? last_turn_result(chat->transcript()) : TurnResult{.text = idleness};
    chat = session.part<Chat>();

    std::unique_lock lock(mutex_);
    if (shut_down_) return;
    if (chat->turn_running()) continue;
    auto messages = next_messages(session);
    if (messages.empty()) {
      if (!result || (result->state == MemberState::done && has_working_members(id))) return;
      conclude(session, result->state, result->text);
      lock.unlock();
      if (store_.member(id) && !chat->turn_running()) session.stop();
      return;
    }
    lock.unlock();

    session.require_fresh();
    const std::string text = prompt_of(messages);
    try {
      chat->begin_turn(text, policy_for_(approval_of(session.record())), {.literal = true}, [&] {
        database_.transaction([&] {
          store_.drop_messages(id, messages.back().seq);
          Orchestrator orchestrator = store_.orchestrator(team_of(session.record())).value();
          ++orchestrator.automatic_turns;
          if (orchestrator.session == id) orchestrator.waits_because.clear();
          store_.save(orchestrator);
        });
      });
      automatic = true;
    } catch (const Error&) {
      // Unless the user's own prompt came first, or the session was stopped meanwhile.
      if (!chat->turn_running() && !chat->stopped()) throw;
    }
  }
}

std::vector<TeamMessage> Teams::next_messages(const Session& session) {
  if (const auto member = store_.member(session.id())) {
    return member->state == MemberState::working ? collect_messages(session.id()) : std::vector<TeamMessage>();
  }
  std::vector<TeamMessage> messages;
  const std::int64_t limit = TeamLimits(session.settings()).turns;
  database_.transaction([&] {
    auto orchestrator = store_.orchestrator(team_of(session.record()));
    if (!orchestrator || orchestrator->session != session.id() || orchestrator->stopped) return;
    messages = collect_messages(session.id());
    if (messages.empty() || orchestrator->automatic_turns < limit) return;
    messages.clear();
    orchestrator->waits_because =
        fmt::format("its team has begun {} since you last spoke, which is the limit (team.max_turns)",
                    counted(static_cast<std::size_t>(limit), "turn"));
    store_.save(*orchestrator);
  });
  return messages;
}

/// Returns why it had to cancel the turn, if it had to.
std::string Teams::await_turn(Session& session, Chat& chat, bool automatic, const std::stop_token& stop) const {
  using Clock = std::chrono::steady_clock;
  const std::chrono::seconds limit(TeamLimits(session.settings()).idle_seconds);
  const Transcript& transcript = chat.transcript();
  std::string idleness;
  auto last_sign = Clock::now();
  for (std::int64_t seen = transcript.last_seq(); chat.turn_running() && !stop.stop_requested();) {
    transcript.wait_after(seen, std::chrono::seconds(1), stop);
    const std::int64_t last = transcript.last_seq();
    const bool spoke = std::exchange(seen, last) != last;
    if (spoke || !automatic || !chat.permissions().waiting().empty() || has_working_members(session.id())) {
      last_sign = Clock::now();
    } else if (idleness.empty() && Clock::now() - last_sign > limit) {
      idleness = fmt::format("It showed no sign of work for {} s (team.idle_timeout), so its turn was cancelled.",
                             limit.count());
      chat.cancel_turn();
    }
  }
  return idleness;
}

void Teams::conclude(Session& session, MemberState state, const std::string& result) {
  if (shut_down_) return;
  if (const auto member = store_.member(session.id())) {
    if (member->state != MemberState::working) return;
    database_.transaction([&] {
      store_.drop_messages(session.id());
      end_member(*member, state, result);
    });
    return wake(sessions_.open(member->parent, session.caller()));
  }
  database_.transaction([&] {
    auto orchestrator = store_.orchestrator(team_of(session.record()));
    if (state != MemberState::failed || !orchestrator || orchestrator->stopped) return;
    if (orchestrator->session != session.id()) return;
    orchestrator->waits_because = "its orchestrator failed: " + result;
    store_.save(*orchestrator);
  });
}

}  // namespace banyan
