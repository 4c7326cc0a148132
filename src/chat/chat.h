#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "base/error.h"
#include "chat/agent_reach.h"
#include "chat/announcer.h"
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

  /// The agent's options and commands. Starts it if need be.
  AgentControls controls(Approval approval, const std::stop_token& stop);
  /// The choice is kept with the session, and made again whenever the agent starts.
  void select(const std::string& option, const std::string& id, Approval approval, const std::stop_token& stop);

  struct RunningAgent {
    Approval approval;
    AgentControls controls;
    AgentUsage usage;
    bool can_steer = false;
  };
  /// Nothing while the agent does not run or is starting. Never waits, and answers during a turn too.
  std::optional<RunningAgent> running_agent();

  /// Takes a checkpoint, stores the prompt and returns. Refuses while a turn runs, and throws `CheckpointFailure`.
  /// `on_begun` is called in the transaction that stores the prompt, before the agent acts.
  void begin_turn(std::string text, const PermissionPolicy& policy, PromptFraming framing = {},
                  const std::function<void()>& on_begun = {});
  /// Gives the text to the running turn. False if there is none, or if its agent does not take it.
  bool steer(const std::string& text, const std::vector<PromptImage>& images, const std::stop_token& stop);
  void cancel_turn();
  bool turn_running() const;
  bool stopped() const { return stopping_.stop_requested(); }

  /// Throws while a turn runs.
  void require_idle() const;

  /// Abandons the conversation from the prompt `seq` on. The agent's own session cannot forget, so it gets a new one.
  void rewind(std::int64_t seq, bool files_kept);

  /// A notice for the user.
  void tell(const std::string& text, const std::string& hint);

  bool busy() const override;
  void stop() override;

 private:
  /// The whole session, until an agent has started and turned out to see less.
  const SessionScope& visible_to_agent();
  std::shared_ptr<Conversation> ready_conversation(Approval approval, const std::stop_token& stop);
  std::shared_ptr<Conversation> conversation_to_control(Approval approval, const std::stop_token& stop);
  void close_accounts(Event& end);
  void select_again(Conversation& started, const std::stop_token& stop);
  void run_turn(Turn& turn, const std::string& text, const PromptFraming& framing, const PermissionPolicy& policy,
                const std::stop_token& cancel);
  std::optional<Error> cancel_when_stale(const std::stop_token& turn_over);
  Event converse(const std::string& text, const PromptFraming& framing, Approval approval,
                 const std::stop_token& cancel);
  void begin_resumed_turn(const std::weak_ptr<Conversation>& resumed, const std::stop_token& stop);
  void guard_what_is_left_running();
  void end_turn(Event end, const std::vector<std::string>& notices);

  Session& session_;
  ChatDetails details_;
  Announcer announcer_{session_};
  Transcript transcript_;
  Permissions permissions_{transcript_};
  AgentReach reach_{session_};
  BackgroundGuard background_{session_};
  std::stop_source stopping_;

  std::mutex agent_mutex_;  // held while an agent starts, which takes seconds
  std::shared_ptr<Conversation> conversation_;

  mutable std::recursive_mutex turn_mutex_;
  bool turn_running_ = false;
  std::jthread turn_;

  std::mutex resumer_mutex_;
  std::jthread resumer_;  // begins the turn for work that the agent has resumed by itself
};

}  // namespace banyan
