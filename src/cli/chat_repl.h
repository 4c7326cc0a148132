#pragma once

#include <span>

#include "cli/chat_follower.h"
#include "cli/prompt_draft.h"

namespace banyan {

/// The interactive chat: takes prompts and slash commands, during turns too, until the user leaves.
/// The commands are in chat_slash_commands.cpp.
class ChatRepl {
 public:
  ChatRepl(ChatFollower& follower, const Invocation& invocation, OpenedChat opened);
  ChatRepl(const ChatRepl&) = delete;
  ChatRepl& operator=(const ChatRepl&) = delete;
  ~ChatRepl() { follower_.set_meanwhile({}); }

  PromptDraft& draft() { return draft_; }
  void run(const std::string& first_prompt = {});

 private:
  struct SlashCommand {
    std::string name;
    std::string arguments;
    std::string summary;
    void (*run)(ChatRepl&, const std::string& argument);
  };
  static std::span<const SlashCommand> slash_commands();

  void reporting_errors(const std::function<void()>& work);
  void enter_chat(OpenedChat opened, bool recall);
  void refresh_state();
  void step();
  bool put_request();
  Footer footer();
  StyledLines hints(std::size_t columns) const;
  void press(const Keystroke& key);
  void interrupt(bool again);
  void submit(bool steer);
  void send(const DraftedPrompt& prompt, bool steer);
  void send_first_queued();
  void take_back_queued();
  std::optional<Completion> complete(const std::string& before_cursor);
  /// With the chat's `approve`.
  Reply call(std::string_view activity, std::string_view operation, json::object arguments = {},
             ChatFollower::OnInterrupt on_interrupt = ChatFollower::OnInterrupt::keep);

  /// False if the line is for the agent.
  bool run_command(const std::string& line);
  std::vector<Choice> commands_like(std::string_view start) const;
  AgentControls controls();
  void show_help();
  void choose_option(const std::string& name, std::string id);
  void choose_any_option(const std::string& words);
  void choose_approval(const std::string& word);
  void rewind();
  void rename(const std::string& title);
  void resume(const std::string& words);
  void begin_anew();
  void switch_to(const std::string& session, bool recall);
  GlobalOptions place_of_chat();
  void add_directory(const std::string& directory);
  void run_operation(std::string_view name, const std::string& options);
  /// On a connection with other options than the chat's.
  Reply call_apart(const GlobalOptions& options, std::string_view operation, json::object arguments);

  ChatFollower& follower_;
  ChatView& view_;
  const Invocation& invocation_;
  OpenedChat opened_;
  ChatState state_;
  PromptDraft draft_;
  std::string sending_;  // a prompt that the daemon has not yet taken

  std::int64_t state_seq_ = 0;               // the last event before `state_` was read
  Timestamp state_time_ = 0;                 // when that was; 0 if no turn was running
  std::int64_t settled_seq_ = 0;             // the last event after which the user was shown what waits
  bool writing_ = false;                     // the keys are the draft's although a request waits
  bool own_turn_ = false;                    // the user began the running turn here
  std::optional<Keystroke::Kind> idle_key_;  // the last key, if it did nothing and a second one would
  bool leaving_ = false;
};

}  // namespace banyan
