#pragma once

#include <map>
#include <string>

#include "chat/event.h"
#include "os/caller.h"

namespace banyan {

/// The first line, cut at `limit` bytes. An ellipsis stands for what is left out.
std::string headline(std::string_view text, std::size_t limit = 200);

/// Prints a transcript for a person: the agent's words on stdout and all else on stderr. With `--json` it prints each
/// event as a line instead. Every byte that reaches the terminal passes `printable` here.
class ChatView {
 public:
  enum class Style { plain, dim, bold, red, green, yellow };

  ChatView(bool json, const Environment& env);

  /// Prompts are shown only on request, since the user has usually just typed them.
  void show_prompts(bool shown) { prompts_shown_ = shown; }

  void show(const Event& event);

  /// In full, since it is what the user consents to.
  void show_request(const Event& request);

  /// Lines on stderr.
  void say(std::string_view text, Style style = Style::plain);
  /// Leaves the cursor after the question. Repeats it only if something was printed since.
  void ask(std::string_view question);
  /// Tells the view that the user's Enter ended the line.
  void answered();
  void end_line();

 private:
  struct ShownCall {
    std::string title;
    bool input = false;
    bool diffs = false;
    bool end = false;
  };

  void show_tool_call(const ToolCall& call);
  void show_diff(const FileDiff& diff, std::size_t line_limit);
  void show_plan(const std::vector<PlanEntry>& plan);
  void show_remark(const Event& event);
  void show_indented(std::string_view text, std::size_t line_limit, Style style);
  void write(int fd, std::string_view text, Style style);

  bool json_;
  bool on_terminal_;
  bool coloured_;
  bool prompts_shown_ = false;
  bool question_last_ = false;
  int open_line_ = -1;  // the stream whose last line is unfinished, if any
  std::map<std::string, ShownCall> calls_;
};

}  // namespace banyan
