#pragma once

#include <optional>
#include <string>

#include "os/console.h"
#include "os/files.h"

struct editline;
struct history;

namespace banyan {

/// The chat's prompt, on libedit: editing keys, a history that is kept in a file, and pastes of several lines.
class LineEditor {
 public:
  LineEditor(fs::path history_file, const Interrupts& interrupts);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Empty after Ctrl-C; nothing at the end of the input.
  std::optional<std::string> read();

 private:
  static int read_character(editline* editor, wchar_t* character);
  static unsigned char insert_paste(editline* editor, int key);
  void remember(const std::string& line);

  fs::path history_file_;
  const Interrupts& interrupts_;
  editline* editor_;
  struct history* history_;
};

}  // namespace banyan
