#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "agent/acp_client.h"
#include "chat/agent_reach.h"
#include "chat/chat_record.h"
#include "chat/editor_servers.h"
#include "chat/permissions.h"
#include "chat/prompt_framing.h"
#include "session/temporary_files.h"
#include "signing/signing_service.h"

namespace banyan {

/// One run of a chat's agent, from its start to its exit: confined, given the roots and the tools, and brought to where
/// the conversation stands. It writes what the agent says into the transcript.
class Conversation : private AgentListener {
 public:
  /// Returns once the agent is ready for a prompt.
  Conversation(AgentReach& reach, Transcript& transcript, Permissions& permissions, Approval approval,
               const std::stop_token& stop);

  bool alive() const { return client_->alive(); }
  Approval approval() const { return approval_; }
  /// What the agent sees.
  const SessionScope& visible() const { return *visible_; }
  /// Whether its sandbox was made with the grants that the user has given by now.
  bool has_current_grants() const;
  /// Whether its sandbox still keeps just that read-only which checkpoints cannot hold.
  bool protects_what_it_must() const;
  /// Whether a process that the agent started for a prompt is still there.
  bool has_started_processes() const;
  AgentControls controls() const { return client_->controls(); }
  void select(const std::string& option, const std::string& id, const std::stop_token& stop) {
    client_->select(option, id, stop);
  }
  bool can_steer() const { return client_->can_steer(); }
  /// Gives the running turn a message, with its mentions. False if the agent does not take it.
  bool steer(const std::string& text, const std::vector<PromptImage>& images, const std::stop_token& stop);
  AgentUsage usage() const { return client_->usage(); }
  /// Adds what was used since the last call to the session's totals, and returns it.
  TokenUsage take_usage();

  /// `handler` is called on the wire's thread when the agent begins to work between two prompts. Set it before the
  /// first.
  void when_resumed(std::function<void()> handler) { when_resumed_ = std::move(handler); }
  bool has_resumed() const { return client_->has_resumed(); }
  void refuse_resumed_work() { client_->refuse_resumed_work(); }

  /// Sends the transcript's last prompt, whose text is given, and returns the agent's stop reason.
  std::string prompt(const std::string& text, const PromptFraming& framing, const std::stop_token& cancel);

 private:
  void start_agent(const AgentProfile& profile, const std::stop_token& stop);
  bool reaches_other_roots(const AgentProfile& profile) const;
  void open_agent_session(const std::stop_token& stop);
  bool reopen_agent_session(const AgentSessionSetup& setup, const std::stop_token& stop);
  std::string parent_agent_session() const;
  void wait_for_tool_listing(const std::stop_token& stop);
  std::vector<ContentBlock> with_images(std::vector<ContentBlock> blocks, const PromptFraming& framing);
  std::vector<ContentBlock> earlier_images() const;
  bool is_agent_command(const std::string& text) const;
  /// Without blocks, it follows the work that the agent has resumed.
  std::string send(const std::vector<ContentBlock>& blocks, const std::stop_token& cancel);
  std::optional<std::string> process_marks() const;
  void note_tool(const std::string& id, bool running);
  void note_prompt_taken();
  void record(Event event);
  ToolCall labelled(ToolCall call) const;

  void on_text(const std::string& text) override;
  void on_thought(const std::string& text) override;
  void on_tool_call(const ToolCall& call) override;
  void on_plan(const std::vector<PlanEntry>& plan) override;
  void on_notice(const std::string& text, const std::string& hint) override;
  void on_resumed() override { when_resumed_(); }
  PermissionReply ask_permission(const ToolCall& call, const std::vector<PermissionOption>& options,
                                 const std::stop_token& stop) override;
  QuestionReply ask_question(const std::string& call_id, const std::string& text,
                             const std::vector<QuestionField>& fields, const std::stop_token& stop) override;
  std::string read_text_file(const std::string& path, std::size_t first, std::optional<std::uint64_t> count) override;
  void write_text_file(const std::string& path, const std::string& content) override;

  Session& session_;
  Session* visible_;  // what the agent sees; changes only while no agent runs
  Transcript& transcript_;
  Permissions& permissions_;
  Approval approval_;
  std::shared_ptr<EditorServers> editor_servers_;
  const ChatRecord stored_;  // as it was at the start
  AgentLaunch launch_;
  std::vector<std::vector<std::string>> grants_;
  std::vector<fs::path> protected_;
  std::string hiding_;
  std::shared_ptr<TemporaryFiles> temporary_files_;
  std::unique_ptr<SigningService> signer_;
  int earlier_listings_ = 0;
  AgentUsage recorded_usage_;
  std::set<pid_t> own_processes_;  // the agent itself and its servers, as opposed to the commands that it starts
  std::atomic<bool> announces_tools_ = false;
  std::function<void()> when_resumed_ = [] {};

  // What the agent's session lacks, until it has taken a prompt that brings it.
  std::atomic<bool> lacks_roots_ = true;
  std::atomic<bool> lacks_history_ = true;
  std::atomic<bool> lacks_ledgers_ = true;  // as they are now
  std::atomic<bool> introducing_ = false;

  std::unique_ptr<AcpClient> client_;  // last, since its threads call this object
};

}  // namespace banyan
