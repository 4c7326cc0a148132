#pragma once

#include <condition_variable>
#include <cstdio>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "os/files.h"
#include "tty/keys.h"

struct editline;
struct history;

namespace banyan {

/// The text that is being typed, with libedit's keys and a history that is kept in a file. It draws nothing, since
/// the text shares the screen with an answer that is still arriving. libedit wants to own both the terminal and the
/// loop, so it gets a terminal that nobody sees and a thread, which runs only while a method waits for it.
class LineEditor {
 public:
  /// With an empty path the history is not kept.
  explicit LineEditor(fs::path history_file);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  std::string text() const;
  std::string before_cursor() const;
  bool uses_vi_keys() const;

  /// False for a key that does not edit.
  bool edit(const Keystroke& key);
  void insert(std::string_view text);
  /// Keeps only the first `kept` bytes of what is before the cursor, and inserts the text.
  void replace_before_cursor(std::size_t kept, std::string_view text);
  /// To the line above or below, and past the text's ends through the history.
  void move_vertically(bool up);

  /// Leaves the editor empty.
  std::string take();
  void remember(const std::string& line);

 private:
  static LineEditor& owner_of(editline* editor);
  static int next_character(editline* editor, wchar_t* character);
  static unsigned char run_action(editline* editor, int key);
  void bind_keys();
  void press(std::string_view bytes);
  /// Runs it as a key's function, which ends a search first. It returns one of libedit's `CC_` codes.
  void act(std::function<unsigned char()> action);
  void feed(std::wstring_view characters);

  fs::path history_file_;
  Fd hidden_terminal_;
  std::unique_ptr<FILE, int (*)(FILE*)> nowhere_;
  editline* editor_;
  struct history* history_;
  std::function<unsigned char()> action_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<wchar_t> unread_;
  bool hungry_ = false;
  bool closing_ = false;
  std::jthread thread_;
};

}  // namespace banyan
