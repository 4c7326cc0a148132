#pragma once

#include <functional>
#include <map>
#include <string>

#include "chat/event.h"
#include "tty/markdown_stream.h"
#include "tty/screen.h"

namespace banyan {

/// The first line, cut at `limit` bytes. An ellipsis stands for what is left out.
std::string headline(std::string_view text, std::size_t limit = 200);

/// Prints a transcript for a person: the agent's words on stdout and all else on stderr. With `--json` it prints each
/// event as a line instead. Markdown is rendered only while the screen has the keyboard, and so a footer.
class ChatView {
 public:
  /// What a file holds, by its label.
  using FileReader = std::function<std::optional<std::string>(const std::string& label)>;

  ChatView(Screen& screen, bool json, FileReader read) : screen_(screen), json_(json), read_(std::move(read)) {}

  /// Not where the user has just typed them, and they are still to be seen.
  void show_prompts(bool shown) { prompts_shown_ = shown; }

  /// Paths in titles are then given as root:path.
  void shorten(const fs::path& root_path, const std::string& root_name) {
    roots_[root_path.string() + '/'] = root_name;
  }

  void show(const Event& event);
  /// All that the latest command printed.
  void show_last_output();
  /// In full, since it is what the user consents to.
  void show_request(const Event& request);

  /// The end of the agent's words, which more of them may still change.
  const StyledLines& unsettled();
  /// Prints that too.
  void finish_words();

  /// Wrapped lines on stderr.
  void say(std::string_view text, Style style = Style::plain);
  void print(const StyledLines& lines);

 private:
  struct ShownCall {
    std::string title;
    bool input = false;
    bool diffs = false;
    bool end = false;
  };
  /// Each is set off from the others by an empty line.
  enum class Passage { none, prompt, words, thought, work, remark };

  std::string title_of(const ToolCall& call) const;
  void show_words(const Event& event);
  void print_words(const StyledLines& lines);
  StyledLines as_printed(const StyledLines& words) const;
  void show_prompt(const Event& event);
  void show_tool_call(const ToolCall& call);
  void show_plan(const std::vector<PlanEntry>& plan);
  void show_answer(const Event& event);
  void show_remark(const Event& event);
  void show_indented(std::string_view text, std::size_t line_limit, Style style);
  void begin(Passage passage);
  void print_in(Passage passage, const StyledLines& lines);

  Screen& screen_;
  bool json_;
  FileReader read_;
  bool prompts_shown_ = false;
  Passage passage_ = Passage::none;
  Passage streaming_ = Passage::none;
  MarkdownStream words_;
  std::optional<StyledLines> unsettled_;
  std::map<std::string, ShownCall> calls_;
  std::map<std::string, std::string, std::greater<>> roots_;  // a nested one comes before the one around it
  std::string last_output_;
};

}  // namespace banyan
