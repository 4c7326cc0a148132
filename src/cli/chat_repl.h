#pragma once

#include "api/session/chat_replies.h"
#include "cli/chat_follower.h"
#include "cli/commands.h"
#include "cli/line_editor.h"

namespace banyan {

/// The interactive chat: reads prompts and slash commands until the user leaves.
class ChatRepl {
 public:
  ChatRepl(DaemonConnection& daemon, const Invocation& invocation, OpenedChat opened);

  void run(const std::string& first_prompt = {});

 private:
  bool recall_conversation();
  bool watch_turns(const Interrupts& interrupts);
  void start_agent();
  void converse(std::string first_prompt);
  std::optional<std::string> next_line(LineEditor& editor, const Interrupts& interrupts);
  std::optional<std::string> read_line(LineEditor& editor, const Interrupts& interrupts);
  void handle(const std::string& line, const Interrupts& interrupts);
  void send_prompt(const std::string& text, const Interrupts& interrupts);
  std::optional<TabChoices> mention_choices(const std::string& before_cursor);
  void show_help();
  void show_or_select(SelectorKind kind, const std::string& id);
  void add_directory(const std::string& directory);
  OpenedChat open_fork(const std::string& directory);
  OpenedChat open_orchestrator_fork(const std::string& directory);
  void undo(const std::string& options);
  bool agent_has_command(const std::string& name);
  /// With the chat's `approve`.
  template <class Result = std::monostate>
  Result call(std::string_view operation, json::object arguments = {}) {
    arguments["approve"] = json_of(opened_.approve);
    return daemon_.result_of<Result>(operation, std::move(arguments));
  }

  DaemonConnection& daemon_;
  const Invocation& invocation_;
  OpenedChat opened_;
  ChatView view_;
  ChatFollower follower_;
  std::int64_t settled_seq_ = 0;  // the last event after which the user was shown what waits
  std::string refused_;           // a prompt that began no turn, to be corrected
};

}  // namespace banyan
