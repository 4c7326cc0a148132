#pragma once

#include "cli/chat_follower.h"
#include "cli/line_editor.h"
#include "cli/local_command.h"

namespace banyan {

/// The interactive chat: reads prompts and slash commands until the user leaves.
class ChatRepl {
 public:
  /// `opened` is the reply of `chat.open`, and may have a `first_prompt` to begin with.
  ChatRepl(DaemonConnection& daemon, const Invocation& invocation, json::value opened);

  void run();

 private:
  bool recall_conversation();
  bool watch_turns(const Interrupts& interrupts);
  void start_agent();
  void converse();
  std::optional<std::string> next_line(LineEditor& editor, const Interrupts& interrupts);
  std::optional<std::string> read_line(LineEditor& editor, const Interrupts& interrupts);
  /// The direction that the session orchestrates; empty for any other chat.
  std::string orchestrated() const { return string_at(opened_, "orchestrates"); }
  void handle(const std::string& line, const Interrupts& interrupts);
  void send_prompt(const std::string& text, const Interrupts& interrupts);
  std::optional<TabChoices> mention_choices(const std::string& before_cursor);
  void show_help();
  void show_or_select(const std::string& kind, const std::string& id);
  void add_directory(const std::string& directory);
  json::value open_fork(const std::string& directory);
  json::value open_orchestrator_fork(const std::string& directory);
  void undo(const std::string& options);
  bool agent_has_command(const std::string& name);
  json::value call(std::string_view operation, json::object arguments = {});

  DaemonConnection& daemon_;
  const Invocation& invocation_;
  json::value opened_;
  ChatView view_;
  ChatFollower follower_;
  std::int64_t settled_seq_ = 0;  // the last event after which the user was shown what waits
  std::string refused_;           // a prompt that began no turn, to be corrected
};

}  // namespace banyan
