#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "base/error.h"
#include "chat/agent_reach.h"
#include "chat/permissions.h"
#include "chat/prompt_framing.h"
#include "chat/transcript.h"
#include "turn/guard/background_guard.h"

namespace banyan {

class Conversation;
class Turn;

/// A session's conversation with an agent. Turns run on a thread of the chat's own, one at a time, and owe nothing to
/// the client that began them. The agent starts when it is first needed, and again after it has died.
class Chat : public SessionPart {
 public:
  /// Marks the last turn as cut off if an earlier daemon left it open.
  explicit Chat(Session& session);
  ~Chat() override;

  const Transcript& transcript() const { return transcript_; }
  Permissions& permissions() { return permissions_; }

  /// Makes `agent` the session's agent. A running one is ended, so that the next gets the present caller's environment.
  void use_agent(const std::string& agent);

  /// Ends the agent's process, unless a turn runs.
  void release_agent();

  /// The agent's modes, models and commands. Starts it if need be. Both refuse while a turn runs.
  AgentControls controls(Approval approval, const std::stop_token& stop);
  void select(SelectorKind kind, const std::string& id, Approval approval, const std::stop_token& stop);

  struct RunningAgent {
    Approval approval;
    AgentControls controls;
  };
  /// Nothing while the agent does not run or is starting. Never waits, and answers during a turn too.
  std::optional<RunningAgent> running_agent();

  /// Takes a checkpoint, stores the prompt and returns. Refuses while a turn runs, and throws `CheckpointFailure`.
  /// `on_begun` is called in the transaction that stores the prompt, before the agent acts.
  void begin_turn(std::string text, const PermissionPolicy& policy, PromptFraming framing = {},
                  const std::function<void()>& on_begun = {});
  void cancel_turn();
  bool turn_running() const;
  bool stopped() const { return stopping_.stop_requested(); }

  /// The mode that the user has put the agent in; empty if none.
  std::string selected_mode();

  bool busy() const override;
  void stop() override;

 private:
  void require_idle() const;
  /// The whole session, until an agent has started and turned out to see less.
  const SessionScope& visible_to_agent();
  std::shared_ptr<Conversation> ready_conversation(Approval approval, const std::stop_token& stop);
  void select_again(Conversation& started, const std::stop_token& stop);
  void run_turn(Turn& turn, const std::string& text, const PromptFraming& framing, const PermissionPolicy& policy,
                const std::stop_token& cancel);
  std::optional<Error> cancel_when_stale(const std::stop_token& turn_over);
  Event converse(const std::string& text, const PromptFraming& framing, Approval approval,
                 const std::stop_token& cancel);
  void guard_what_is_left_running();
  void end_turn(Event end, const std::vector<std::string>& notices);

  Session& session_;
  Transcript transcript_;
  Permissions permissions_{transcript_};
  AgentReach reach_{session_};
  BackgroundGuard background_{session_};
  std::stop_source stopping_;

  std::mutex agent_mutex_;  // held while an agent starts, which takes seconds
  std::shared_ptr<Conversation> conversation_;

  std::mutex selected_mutex_;  // its own, since a member asks for its parent's mode and must not wait for that start
  std::map<SelectorKind, std::string> selected_;  // by the user, and so again after a restart

  mutable std::recursive_mutex turn_mutex_;
  bool turn_running_ = false;
  std::jthread turn_;
};

}  // namespace banyan
