#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>

#include "agent/acp_messages.h"
#include "agent/acp_process.h"
#include "agent/acp_types.h"

namespace banyan {

/// What an agent tells and asks. Called on the wire's threads: reports in order, questions each on their own.
class AgentListener {
 public:
  virtual ~AgentListener() = default;

  virtual void on_text(const std::string& text) = 0;
  virtual void on_thought(const std::string& text) = 0;
  virtual void on_tool_call(const ToolCall& call) = 0;
  virtual void on_plan(const std::vector<PlanEntry>& plan) = 0;
  /// Something about the agent that the user should know.
  virtual void on_notice(const std::string& text, const std::string& hint) = 0;

  /// The agent has begun to work between two prompts. What it says and asks is held back until `follow`, `prompt` or
  /// `refuse_resumed_work` is called, which must happen on another thread.
  virtual void on_resumed() = 0;

  /// Both return an empty reply if `stop` came first.
  virtual PermissionReply ask_permission(const ToolCall& call, const std::vector<PermissionOption>& options,
                                         const std::stop_token& stop) = 0;
  /// `call_id` is that of the tool call which asks, if any does.
  virtual QuestionReply ask_question(const std::string& call_id, const std::string& text,
                                     const std::vector<QuestionField>& fields, const std::stop_token& stop) = 0;
  /// From line `first`, counted from 1; all that follows if there is no `count`.
  virtual std::string read_text_file(const std::string& path, std::size_t first,
                                     std::optional<std::uint64_t> count) = 0;
  virtual void write_text_file(const std::string& path, const std::string& content) = 0;
};

/// The client's side of ACP version 1, with one agent process and one session in it.
class AcpClient {
 public:
  struct Options {
    std::string name;
    bool serves_files = false;
    std::chrono::seconds timeout;         // of every request but a prompt
    std::chrono::seconds silence_notice;  // how long a turn may be silent before the user is told
    std::string session_meta;             // JSON, for the `_meta` of the requests that open a session
  };

  /// Starts the command, which is already confined, and shakes hands.
  AcpClient(const Command& command, Options options, AgentListener& listener, const std::stop_token& stop);

  const AgentCapabilities& capabilities() const { return capabilities_; }
  const std::string& session_id() const { return session_id_; }
  AgentControls controls() const;
  AgentUsage usage() const;
  bool alive() const { return process_.alive(); }
  const ProcessTree& processes() const { return process_.tree(); }

  void new_session(const AgentSessionSetup& setup, const std::stop_token& stop);
  void resume_session(const std::string& id, const AgentSessionSetup& setup, const std::stop_token& stop);
  void fork_session(const std::string& id, const AgentSessionSetup& setup, const std::stop_token& stop);

  /// Throws with the choices if `id` is not among them.
  void select(const std::string& option, const std::string& id, const std::stop_token& stop);

  /// Returns the agent's stop reason. An agent that does not heed `cancel` in a few seconds is killed.
  std::string prompt(const std::vector<ContentBlock>& blocks, const std::stop_token& cancel);

  bool can_steer() const { return steerable_; }
  /// Puts a message into the running prompt. False if the agent did not take it, for instance as it has just finished.
  bool steer(const std::vector<ContentBlock>& blocks, const std::stop_token& stop);

  /// Whether the work that `on_resumed` announced still waits for a turn.
  bool has_resumed() const;
  /// As `prompt`, for that work.
  std::string follow(const std::stop_token& cancel);
  /// Ends the agent, if that work still waits.
  void refuse_resumed_work();

 private:
  using Clock = std::chrono::steady_clock;
  /// Waits for so long at most, and returns whether the agent has stopped.
  using Stopped = std::function<bool(std::chrono::milliseconds)>;

  std::string run_turn(const std::function<std::string()>& begin, const std::stop_token& cancel);
  std::string send_prompt(const std::vector<ContentBlock>& blocks, const std::stop_token& cancel);
  void wait_or_cancel(const Stopped& stopped, const std::stop_token& cancel);
  void send_cancel();
  bool has_come_to_rest() const;
  void note_resumed(std::unique_lock<std::mutex>& lock);
  void on_notification(const std::string& method, const json::value& params);
  void on_activity(AgentActivity activity);
  bool hold_back(const json::value& update);
  void report(const json::value& update);
  std::stop_token wait_for_turn(const std::stop_token& stop);
  json::value on_question(const json::value& params, const std::stop_token& stop);

  Peer::Options handlers();
  void open_session(std::string_view method, const std::string& id, const AgentSessionSetup& setup,
                    const std::stop_token& stop);
  void withdraw_questions();
  void report_silence();

  bool is_about_another_session(const json::value& params) const;
  void on_update(const json::value& params);
  void on_tool_update(const json::value& update);
  void on_junk(std::string_view line);
  json::value on_request(const std::string& method, const json::value& params, const std::stop_token& stop);
  json::value on_read_request(const json::value& params);
  json::value on_write_request(const json::value& params, const std::stop_token& stop);
  json::value on_permission_request(const json::value& params, const std::stop_token& stop);

  Options options_;
  AgentListener& listener_;
  AgentCapabilities capabilities_;
  bool steerable_ = false;
  std::string session_id_;

  std::atomic<bool> prompted_ = false;  // until then, what it says is old history that it replays
  std::atomic<bool> junk_reported_ = false;
  std::atomic<int> open_requests_ = 0;
  std::atomic<Clock::time_point> last_heard_;

  mutable std::mutex mutex_;
  AgentControls controls_;
  AgentUsage usage_;
  std::map<std::string, ToolCall> tool_calls_;  // of this turn
  std::stop_source questions_;                  // of this turn
  std::vector<std::string> reasons_;            // for rejections, which the agent has yet to hear
  std::optional<AgentActivity> activity_;       // nothing if the agent does not tell
  bool in_turn_ = false;
  bool resumed_ = false;
  std::condition_variable_any changed_;

  std::mutex report_mutex_;  // keeps reports in order; taken before `mutex_`
  std::vector<json::value> held_back_;

  AcpProcess process_;  // last, since its threads use all of the above
};

}  // namespace banyan
