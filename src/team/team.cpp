#include "team/team.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "chat/prompt.h"
#include "session/sessions.h"
#include "store/database.h"
#include "team/member_text.h"
#include "team/orchestrator_brief.h"
#include "team/team_limits.h"

namespace banyan {
namespace {

constexpr const char* daemon_ended = "Banyan's daemon ended while it worked";

bool is_working(const Member& member) { return member.state == MemberState::working; }
bool has_news(const Member& member) { return !is_working(member) && !member.reported; }

Orchestrator refreshed(Orchestrator orchestrator) {
  return {std::move(orchestrator.team), std::move(orchestrator.session), orchestrator.approval};
}

}  // namespace

Teams::Teams(Database& database, Sessions& sessions, PolicyFor policy_for)
    : database_(database), sessions_(sessions), policy_for_(std::move(policy_for)) {
  try {
    for (const Orchestrator& orchestrator : store_.orchestrators()) {
      database_.transaction([&] { mark_interrupted(orchestrator); });
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The store is full. The daemon must still start, since it is what makes room; the next one marks them.
  }
}

void Teams::mark_interrupted(Orchestrator orchestrator) {
  bool interrupted = !store_.messages(orchestrator.session).empty();
  for (const Member& member : store_.members(orchestrator.team)) {
    interrupted = interrupted || is_working(member) || (member.depth == 1 && has_news(member));
    if (!is_working(member)) continue;
    end_member(member, MemberState::interrupted,
               fmt::format("{}. Its changes so far are in place, and member_send lets it go on.", daemon_ended));
  }
  if (orchestrator.stopped || !orchestrator.waits_because.empty()) return;
  const Transcript transcript(database_, orchestrator.session);
  if (transcript.turn_open() || transcript.last_event().outcome == EventOutcome::cut_off) {
    store_.add_message(orchestrator.session,
                       "Your last turn was cut off, because Banyan's daemon ended. Check how far it got.");
    interrupted = true;
  }
  if (!interrupted) return;
  orchestrator.waits_because = daemon_ended;
  store_.save(orchestrator);
}

void Teams::shut_down() {
  std::unique_lock lock(mutex_);
  shut_down_ = true;
  auto drivers = std::exchange(drivers_, {});
  lock.unlock();
  for (auto& [session, driver] : drivers) driver.thread.request_stop();
}

void Teams::deliver(const std::shared_ptr<Session>& orchestrator, const std::string& text) {
  require_valid_prompt(text);
  const std::lock_guard lock(mutex_);
  store_.add_message(orchestrator->id(), text);
  wake(orchestrator);
}

void Teams::resume(const std::shared_ptr<Session>& orchestrator, const Caller& caller) {
  orchestrator->require_fresh();
  orchestrator->set_caller(caller);
  const std::lock_guard lock(mutex_);
  database_.transaction([&] {
    store_.save(refreshed(store_.orchestrator(team_of(orchestrator->record())).value()));
    collect_messages(orchestrator->id());
    store_.add_message(orchestrator->id(), "The user asks you to go on.");
  });
  wake(orchestrator);
}

void Teams::begin_user_turn(const std::shared_ptr<Session>& session, const std::string& text,
                            const PermissionPolicy& policy, std::vector<PromptImage> images) {
  std::unique_lock lock(mutex_);
  // A driver that is about to deliver them has the first claim.
  const auto driver = drivers_.find(session->id());
  const bool driven = driver != drivers_.end() && !driver->second.retired;
  const auto messages = driven ? std::vector<TeamMessage>() : collect_messages(session->id());
  lock.unlock();
  PromptFraming framing = team_framing();
  framing.images = std::move(images);
  for (const TeamMessage& message : messages) framing.news += message.text + "\n\n";
  if (!messages.empty()) {
    framing.on_sent = [this, id = session->id(), last = messages.back().seq] { store_.drop_messages(id, last); };
  }
  // Before the agent can start a member, so that none is looser than this turn.
  session->part<Chat>()->begin_turn(text, policy, std::move(framing), [&] {
    store_.save(Orchestrator{team_of(session->record()), session->id(), policy.approval});
  });
  lock.lock();
  if (!collect_messages(session->id()).empty()) wake(session);
}

void Teams::watch_turn(const std::shared_ptr<Session>& orchestrator) {
  const std::lock_guard lock(mutex_);
  wake(orchestrator, true);
}

std::string Teams::mode_of(const std::string& session) const {
  return ChatDetails(database_, session).options()["mode"];
}

Approval Teams::approval_of(const SessionRecord& record) const {
  const auto orchestrator = store_.orchestrator(team_of(record));
  Approval approval = orchestrator ? orchestrator->approval : Approval::ask;
  for (auto member = store_.member(record.id); member; member = store_.member(member->parent)) {
    // What a mode forbids is the agent's own business.
    if (!mode_of(member->parent).empty()) return Approval::ask;
    approval = std::min(approval, member->approval);
  }
  return approval;
}

void Teams::admit(const SessionScope& session, const std::string& role) const {
  const TeamLimits limits(session.settings());
  const Orchestrator orchestrator = store_.orchestrator(team_of(session.record())).value();
  if (orchestrator.stopped || shut_down_) {
    throw Error(ErrorKind::refused, "the user has stopped this direction", "End your turn.");
  }
  if (orchestrator.automatic_turns >= limits.turns) {
    throw Error(ErrorKind::refused,
                fmt::format("the team has begun {} since the user last spoke, which is the limit (team.max_turns)",
                            counted(static_cast<std::size_t>(limits.turns), "turn")),
                "End your turn with a report, and the user will decide whether to go on.");
  }
  const auto others = std::ranges::count_if(store_.members(orchestrator.team), [&](const Member& member) {
    return is_working(member) && member.session != session.id();
  });
  if (others >= limits.members) {
    throw Error(ErrorKind::refused,
                fmt::format("{} cannot start: this direction has {} at work, which is the limit (team.max_members)",
                            role, counted(static_cast<std::size_t>(others), "member")),
                "Wait for one with member_wait, or end one with member_cancel.");
  }
}

void Teams::start_member(const std::shared_ptr<Session>& session, Member member) {
  require_valid_prompt(member.task);
  member.session = session->id();
  member.team = team_of(session->record());
  member.started_at = now();
  const std::lock_guard lock(mutex_);
  for (const Member& sibling : store_.members_of(member.parent)) {
    if (sibling.role != member.role || !is_working(sibling)) continue;
    throw Error(ErrorKind::refused, fmt::format("your member {} is still at work", member.role),
                "Choose another role, or give it the task with member_send.");
  }
  admit(*session, member.role);
  database_.transaction([&] {
    sessions_.save(session);
    save_chat_record(database_, member.session, {member.agent});
    store_.save(member);
    store_.add_message(member.session, member.task);
  });
  wake(session);
}

void Teams::send(const std::shared_ptr<Session>& member, const std::string& text) {
  require_valid_prompt(text);
  const std::lock_guard lock(mutex_);
  Member record = store_.member(member->id()).value();
  admit(*member, record.role);
  database_.transaction([&] {
    // Its next result would take the place of one that the parent has not seen.
    if (has_news(record)) store_.add_message(record.parent, member_report(record));
    if (!is_working(record)) record.result.clear();
    record.state = MemberState::working;
    record.ended_at = 0;
    store_.save(record);
    store_.add_message(record.session, text);
  });
  wake(member);
}

void Teams::end_member(Member member, MemberState state, const std::string& result) {
  member.state = state;
  member.result = joined_results(member.result, result);
  member.reported = false;
  member.ended_at = now();
  store_.save(member);
  member_ended_.notify_all();
}

void Teams::cancel_with_members(Member member, const std::string& why, std::vector<Member>& ended) {
  for (Member& own : store_.members_of(member.session)) cancel_with_members(std::move(own), why, ended);
  if (!is_working(member)) return;
  store_.drop_messages(member.session);
  end_member(member, MemberState::cancelled, why);
  ended.push_back(std::move(member));
}

void Teams::stop_processes(const std::vector<Member>& members, const std::string& orchestrator) {
  // Side by side, since an agent that ignores the request takes seconds to end.
  std::vector<std::jthread> stopping;
  for (const auto& session : sessions_.in_memory()) {
    if (session->id() != orchestrator && std::ranges::count(members, session->id(), &Member::session) == 0) continue;
    stopping.emplace_back([session] { session->stop(); });
  }
}

void Teams::cancel(const std::string& member) {
  std::vector<Member> ended;
  {
    const std::lock_guard lock(mutex_);
    database_.transaction([&] {
      cancel_with_members(store_.member(member).value(), {}, ended);
      Member cancelled = store_.member(member).value();
      cancelled.reported = true;
      store_.save(cancelled);
    });
  }
  stop_processes(ended);
}

std::vector<Member> Teams::stop(const TeamKey& team) {
  std::unique_lock lock(mutex_);
  auto orchestrator = store_.orchestrator(team);
  if (!orchestrator) return {};
  std::vector<Member> ended;
  database_.transaction([&] {
    orchestrator->stopped = true;
    orchestrator->waits_because.clear();
    store_.save(*orchestrator);
    for (Member& member : store_.members_of(orchestrator->session)) {
      cancel_with_members(std::move(member), "The user stopped the direction.", ended);
    }
  });
  lock.unlock();
  stop_processes(store_.members(team), orchestrator->session);
  return ended;
}

void Teams::stop_session(const SessionScope& session) {
  if (store_.is_orchestrator(session.record())) {
    stop(team_of(session.record()));
    return;
  }
  std::unique_lock lock(mutex_);
  const auto member = store_.member(session.id());
  if (!member) return;
  std::vector<Member> ended;
  database_.transaction([&] { cancel_with_members(*member, "The user stopped it.", ended); });
  lock.unlock();
  stop_processes(ended);
  lock.lock();
  if (!ended.empty()) wake(sessions_.open(member->parent, session.caller()));
}

bool Teams::has_working_members(const std::string& parent) const {
  return std::ranges::any_of(store_.members_of(parent), is_working);
}

std::vector<TeamMessage> Teams::collect_messages(const std::string& session) {
  for (Member& member : store_.members_of(session)) {
    if (!has_news(member)) continue;
    member.reported = true;
    database_.transaction([&] {
      store_.save(member);
      store_.add_message(session, member_report(member));
    });
  }
  return store_.messages(session);
}

std::vector<Member> Teams::wait(const std::string& parent, const std::vector<std::string>& members,
                                std::chrono::seconds timeout, const std::function<bool()>& parent_listens,
                                const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  std::vector<Member> watched;
  member_ended_.wait_for(lock, stop, timeout, [&] {
    watched = store_.members_of(parent);
    std::erase_if(watched, [&](const Member& member) {
      return members.empty() ? !is_working(member) && member.reported
                             : std::ranges::count(members, member.session) == 0;
    });
    return std::ranges::none_of(watched, is_working) || (members.empty() && std::ranges::any_of(watched, has_news));
  });
  // Nobody reads the answer to a cancelled call.
  throw_if_stopped(stop);
  if (!parent_listens()) return watched;
  for (Member& member : watched) {
    if (!has_news(member)) continue;
    member.reported = true;
    store_.save(member);
  }
  return watched;
}

}  // namespace banyan
