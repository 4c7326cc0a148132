// The thread that gives one orchestrator or member its messages, turn after turn.
#include <fmt/format.h>

#include "base/text.h"
#include "base/thread.h"
#include "chat/chat.h"
#include "chat/prompt.h"
#include "session/sessions.h"
#include "store/database.h"
#include "team/member_text.h"
#include "team/orchestrator_brief.h"
#include "team/team.h"
#include "team/team_limits.h"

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

void Teams::wake(const std::shared_ptr<Session>& session, bool automatic) {
  if (shut_down_) return;
  std::erase_if(drivers_, [](const auto& entry) { return entry.second.retired; });
  Driver& driver = drivers_[session->id()];
  driver.again = driver.thread.joinable();
  if (driver.again) return;
  // The parent is held so that its agent stays up for the result.
  const auto member = store_.member(session->id());
  auto parent = member ? sessions_.open(member->parent, session->caller()) : nullptr;
  driver.thread = start_thread(
      [this, session, parent, automatic](const std::stop_token& stop) { drive(session, automatic, stop); });
}

void Teams::drive(const std::shared_ptr<Session>& session, bool automatic, const std::stop_token& stop) {
  for (;;) {
    try {
      take_turns(*session, std::exchange(automatic, false), stop);
    } catch (const std::exception& failure) {
      try {
        std::unique_lock lock(mutex_);
        const auto ended = conclude(*session, MemberState::failed, std::string(trim(describe(failure))));
        lock.unlock();
        stop_processes(ended);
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

void Teams::take_turns(Session& session, bool automatic, const std::stop_token& stop) {
  const std::string& id = session.id();
  for (std::int64_t carried = 0;;) {  // the last message in the prompt of the turn that is watched
    // Before the state is read: whoever ends the session afterwards also stops this chat, which then begins no turn.
    auto chat = session.part<Chat>();
    const std::string idleness = await_turn(session, *chat, automatic, stop);
    std::optional<TurnResult> result;
    if (automatic) result = idleness.empty() ? last_turn_result(chat->transcript()) : TurnResult{.text = idleness};
    chat = session.part<Chat>();

    std::unique_lock lock(mutex_);
    if (shut_down_) return;
    if (chat->turn_running()) continue;
    const auto waiting = store_.messages(id);
    // The agent did not start, and trying again at once would not help.
    const bool unsent = !waiting.empty() && waiting.front().seq <= carried;
    if (result && !waiting.empty() && !unsent) keep_interim_result(id, result->text);
    auto messages = unsent ? std::vector<TeamMessage>() : next_messages(session);
    if (messages.empty()) {
      if (!result || (result->state == MemberState::done && has_working_members(id))) return;
      const auto ended = conclude(session, result->state, result->text);
      lock.unlock();
      stop_processes(ended);
      if (store_.member(id) && !chat->turn_running()) session.stop();
      return;
    }
    lock.unlock();

    session.require_fresh();
    const std::string text = prompt_of(messages);
    const std::int64_t last = messages.back().seq;
    PromptFraming framing = team_framing();
    framing.literal = true;
    framing.on_sent = [this, id, last] { store_.drop_messages(id, last); };
    try {
      chat->begin_turn(text, policy_for_(approval_of(session.record())), framing, [&] {
        Orchestrator orchestrator = store_.orchestrator(team_of(session.record())).value();
        ++orchestrator.automatic_turns;
        if (orchestrator.session == id) orchestrator.waits_because.clear();
        store_.save(orchestrator);
      });
      automatic = true;
      carried = last;
    } catch (const Error&) {
      // Unless the user's own prompt came first, or the session was stopped meanwhile.
      if (!chat->turn_running() && !chat->stopped()) throw;
      automatic = false;
    }
  }
}

/// A member that was sent a message while it worked goes straight on, and its parent has not seen this result.
void Teams::keep_interim_result(const std::string& session, const std::string& result) {
  auto member = store_.member(session);
  if (!member || member->state != MemberState::working) return;
  member->result = joined_results(member->result, result);
  store_.save(*member);
}

std::vector<TeamMessage> Teams::next_messages(const SessionScope& session) {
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

std::vector<Member> Teams::conclude(Session& session, MemberState state, const std::string& result) {
  std::vector<Member> ended;
  if (shut_down_) return ended;
  if (const auto member = store_.member(session.id())) {
    if (member->state != MemberState::working) return ended;
    database_.transaction([&] {
      store_.drop_messages(session.id());
      end_member(*member, state, result);
      cancel_with_members(store_.member(session.id()).value(), "The member that started it has ended.", ended);
    });
    wake(sessions_.open(member->parent, session.caller()));
    return ended;
  }
  database_.transaction([&] {
    auto orchestrator = store_.orchestrator(team_of(session.record()));
    if (state != MemberState::failed || !orchestrator || orchestrator->stopped) return;
    if (orchestrator->session != session.id()) return;
    orchestrator->waits_because = "its orchestrator failed: " + result;
    store_.save(*orchestrator);
  });
  return ended;
}

}  // namespace banyan
