#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "chat/images.h"
#include "chat/permissions.h"
#include "session/session.h"
#include "team/team_store.h"

namespace banyan {

class Chat;
class Sessions;

/// Runs every direction's orchestrator and members with no client present.
///
/// All that must last is in the store. A session with a message to take or a turn to watch has a thread of its own,
/// and the one lock is never held across a checkpoint or an agent's start or end, so a stalled session delays no other.
/// A result stays on its member's row until one transaction hands it on, to `wait` or into a message: never to both.
/// A message stays until an agent is sent it.
class Teams {
 public:
  using PolicyFor = std::function<PermissionPolicy(Approval)>;

  /// Marks what an earlier daemon left running as interrupted, and starts nothing: there is no environment yet.
  Teams(Database& database, Sessions& sessions, PolicyFor policy_for);
  ~Teams() { shut_down(); }

  const TeamStore& store() const { return store_; }

  /// Stores a chat session of a saved workspace, and makes it the orchestrator of its direction. A fork of the present
  /// one takes over its conversation, members and messages.
  void appoint(const std::shared_ptr<Session>& session, Approval approval);

  /// Begins a turn with the text now, or as soon as the running one ends. A stopped orchestrator gets it when resumed.
  void deliver(const std::shared_ptr<Session>& orchestrator, const std::string& text);

  /// Lets a stopped, interrupted or exhausted orchestrator go on, with what it has not been told yet.
  void resume(const std::shared_ptr<Session>& orchestrator, const Caller& caller);

  /// Ends the orchestrator's turn and all members, and returns those once their processes are gone.
  /// Only the user's next prompt, or `resume`, wakes the direction again.
  std::vector<Member> stop(const TeamKey& team);

  /// For a session that the user stops: an orchestrator takes its team along, and a member's parent is told.
  void stop_session(const SessionScope& session);

  /// Begins a turn that the user typed. The orchestrator gets what waited for it, and may be woken again afterwards.
  void begin_user_turn(const std::shared_ptr<Session>& session, const std::string& text, const PermissionPolicy& policy,
                       std::vector<PromptImage> images = {});

  /// Nobody follows the turn that the user has just begun: it gets the idle limit, and its failure goes to the inbox.
  void watch_turn(const std::shared_ptr<Session>& orchestrator);

  /// Stores a drafted session and starts it on `member.task`. Throws at a limit.
  void start_member(const std::shared_ptr<Session>& session, Member member);
  /// Begins a turn now, or as soon as the running one ends. The text is taken literally. Throws at a limit.
  void send(const std::shared_ptr<Session>& member, const std::string& text);
  /// Ends it and its own members, at its parent's wish.
  void cancel(const std::string& member);

  /// Waits until all of `members` have ended or, if none is given, until any of the parent's has news. Returns those
  /// that have ended and those that still work. The results count as reported if `parent_listens` at the end.
  std::vector<Member> wait(const std::string& parent, const std::vector<std::string>& members,
                           std::chrono::seconds timeout, const std::function<bool()>& parent_listens,
                           const std::stop_token& stop);

  /// The strictest policy from this session up to the orchestrator; `ask` under one for which the user chose a mode.
  Approval approval_of(const SessionRecord& record) const;
  /// The mode that the user has put this session's agent in; empty if none.
  std::string mode_of(const std::string& session) const;

  /// Begins no more turns and records no more ends, so that the next daemon finds the interrupted ones.
  void shut_down();

 private:
  struct Driver {
    std::jthread thread;
    bool again = false;  // something arrived while it worked
    bool retired = false;
  };

  // team.cpp. These need the lock.
  void admit(const SessionScope& session, const std::string& role) const;
  void end_member(Member member, MemberState state, const std::string& result);
  void cancel_with_members(Member member, const std::string& why, std::vector<Member>& ended);
  std::vector<TeamMessage> collect_messages(const std::string& session);
  bool has_working_members(const std::string& parent) const;
  // And these must not hold it.
  void mark_interrupted(Orchestrator orchestrator);
  void stop_processes(const std::vector<Member>& members, const std::string& orchestrator = {});

  // team_driver.cpp
  // `automatic` says that the running turn is one for the driver to watch and conclude.
  void wake(const std::shared_ptr<Session>& session, bool automatic = false);  // needs the lock
  void drive(const std::shared_ptr<Session>& session, bool automatic, const std::stop_token& stop);
  void take_turns(Session& session, bool automatic, const std::stop_token& stop);
  void keep_interim_result(const std::string& session, const std::string& result);  // needs the lock
  std::vector<TeamMessage> next_messages(const SessionScope& session);              // needs the lock
  std::string await_turn(Session& session, Chat& chat, bool automatic, const std::stop_token& stop) const;
  /// Needs the lock. Returns a member's own members, which end with it, for `stop_processes`.
  std::vector<Member> conclude(Session& session, MemberState state, const std::string& result);

  Database& database_;
  Sessions& sessions_;
  PolicyFor policy_for_;
  TeamStore store_{database_};

  std::mutex appointing_;  // taken before `mutex_`
  std::mutex mutex_;
  std::condition_variable_any member_ended_;
  bool shut_down_ = false;
  std::map<std::string, Driver> drivers_;  // by session
};

}  // namespace banyan
