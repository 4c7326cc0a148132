#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "os/console.h"
#include "os/files.h"

struct editline;
struct history;

namespace banyan {

/// What Tab offers for the text before the cursor.
struct TabChoices {
  std::size_t start = 0;  // a choice replaces the text from this byte on
  std::vector<std::string> choices;
  std::size_t left_out = 0;
};

/// Gives nothing where Tab is an ordinary character. Must not throw, since libedit calls it.
using Completer = std::function<std::optional<TabChoices>(const std::string& before_cursor)>;

/// The chat's prompt, on libedit: editing keys, a history that is kept in a file, and pastes of several lines.
class LineEditor {
 public:
  LineEditor(fs::path history_file, const Interrupts& interrupts, Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Empty after Ctrl-C; nothing at the end of the input. The line starts out as `draft`.
  /// It is empty too if `news_fd` becomes readable first, and `take_unfinished` then has what was typed.
  std::optional<std::string> read(const std::string& draft = {}, int news_fd = -1);
  std::string take_unfinished() { return std::exchange(unfinished_, std::nullopt).value_or(""); }

 private:
  static int read_character(editline* editor, wchar_t* character);
  static unsigned char insert_paste(editline* editor, int key);
  static unsigned char insert_draft(editline* editor, int key);
  static unsigned char complete(editline* editor, int key);
  static LineEditor& owner_of(editline* editor);
  unsigned char insert_next_choice(const std::string& before_cursor);
  void remember(const std::string& line);

  fs::path history_file_;
  const Interrupts& interrupts_;
  Completer completer_;
  std::string draft_;
  int news_fd_ = -1;
  std::optional<std::string> unfinished_;
  TabChoices offered_;
  std::size_t next_choice_ = 0;
  std::string completed_;  // the text before the cursor, as the last Tab left it
  editline* editor_;
  struct history* history_;
};

}  // namespace banyan
