#pragma once

#include "os/caller.h"
#include "tty/styled_text.h"

namespace banyan {

/// What is drawn below the printed lines, and drawn anew as it changes. The line that is being typed comes last.
struct Footer {
  StyledLines above;
  StyledLine prompt;
  std::string typed;
  std::size_t cursor = 0;  // in bytes of `typed`
};

/// A footer cut into a screen's rows. If it is too high, it loses its top, but never the cursor.
struct FooterRows {
  StyledLines rows;
  std::size_t cursor_row = 0;
  std::size_t cursor_column = 0;
};
FooterRows lay_out(const Footer& footer, std::size_t columns, std::size_t height);

/// Stdout and stderr, and the terminal behind them if there is one. Printed lines go to the terminal's own history,
/// where they can be scrolled, searched and copied; the alternate screen would have lost all that.
class Screen {
 public:
  explicit Screen(const Environment& env);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  /// Past any line's length where `fd` is no terminal.
  static std::size_t columns(int fd);

  void print(int fd, const StyledLines& lines);
  /// Text that may end inside a line. It must be safe for a terminal.
  void write(int fd, std::string_view text);
  void end_line();
  /// The user's Enter has ended the line.
  void note_line_ended();
  void ring();

  /// From now on keys arrive as they are pressed, and are not echoed. Ctrl-C still signals. Does nothing on a
  /// terminal that cannot move its cursor, or if stdout goes elsewhere, perhaps to a pager that needs the keys.
  void take_keyboard();
  void release_keyboard();
  bool has_keyboard() const { return has_keyboard_; }
  /// Readable after the window has changed its size, until the next `draw`.
  int resized_fd() const { return resized_.get(); }

  /// Without the keyboard, it only prints the prompt, and `above` before it, unless they are the last thing shown.
  void draw(const Footer& footer);
  void clear();
  void set_title(std::string_view title);

 private:
  std::string erasure();
  void send(int fd, std::string_view bytes);

  bool capable_;
  bool coloured_;
  int open_line_ = -1;  // the stream whose last line is unfinished, if any
  bool has_keyboard_ = false;
  Fd resized_;
  FooterRows drawn_;
  std::string drawn_bytes_;
  std::string title_;
};

}  // namespace banyan
