#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "acp/editor_prompt.h"
#include "acp/editor_requests.h"
#include "acp/updates.h"
#include "chat/folded_turn.h"

namespace banyan {

/// The caller as if it had been started in the `cwd` of an editor's request.
Caller caller_in_folder(const Caller& caller, const std::string& cwd);

/// A chat, as one editor has it open. A thread follows its transcript, so the editor also sees the turns that begin
/// elsewhere, and each request is answered only once the updates before it have been sent.
class EditorSession {
 public:
  /// Takes the parameters of `session/new`, or of a request that reopens the session which they name.
  EditorSession(const Editor& editor, const json::value& params, const std::stop_token& stop);

  const std::string& id() const { return id_; }
  /// The members of the answer to that request.
  json::object options();

  /// Sends the conversation so far.
  void replay();
  /// Call it once the editor knows of the session.
  void follow();

  /// Returns the stop reason.
  std::string prompt(const json::array& blocks, const std::stop_token& stop);
  void cancel();
  void select(const std::string& option, const std::string& value, const std::stop_token& stop);

 private:
  void open(const json::value& params, const std::stop_token& stop);
  json::object approval_argument();
  void give_servers();
  void send(json::object update);
  void note(const std::string& text);
  void show(const Event& event);
  void show_users_words(const Event& event);
  void show_state();
  void show_submissions();
  void follow_events(const std::stop_token& stop);
  void take_events(const std::stop_token& stop);
  void begin_turn(const EditorPrompt& given, const std::stop_token& cancelled);

  const Editor& editor_;
  const Caller caller_;
  std::string id_;
  std::vector<std::string> servers_;
  EditorPaths paths_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::string> notes_;  // from the daemon, until there is a place for them
  Approval approval_ = Approval::ask;
  AgentControls controls_;
  std::optional<std::stop_source> prompting_;
  std::optional<std::string> own_prompt_;  // has been sent, and is not yet in the transcript
  bool in_own_turn_ = false;
  std::optional<Event> own_end_;
  bool in_turn_ = false;  // anybody's
  bool following_ = false;

  // The follower's own, once that runs.
  std::int64_t seq_ = 0;
  FoldedTurn turn_;
  UpdateWriter writer_;
  std::map<std::string, json::object> state_shown_;
  std::set<std::string> submissions_shown_;

  DaemonConnection daemon_;
  std::optional<EditorRequests> requests_;
  std::jthread follower_;
};

}  // namespace banyan
