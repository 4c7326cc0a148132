#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace banyan {

struct Keystroke {
  enum class Kind {
    editing,  // a character, or a key that only a line editor knows
    paste,
    enter,
    line_break,
    tab,
    back_tab,
    up,
    down,
    escape,
    end_of_input,  // Ctrl-D
    clipboard,     // Ctrl-V
    redraw,        // Ctrl-L
    send_now,      // Ctrl-S
    suspend,       // Ctrl-Z
    interrupt,     // Ctrl-C
    closed,        // the input has ended
    focus_gained,
    focus_lost,
  };

  Kind kind = Kind::editing;
  std::string text;  // its bytes, or what was pasted
};

/// Cuts what a terminal sends into keys. Sequences that it does not know are dropped, never typed.
class KeyDecoder {
 public:
  void add(std::string_view bytes) { bytes_ += bytes; }

  /// Nothing while the next key is incomplete. After a pause, a lone escape is that key and starts no sequence.
  std::optional<Keystroke> next(bool after_pause = false);

  /// Whether a pause would make a key.
  bool ambiguous() const { return bytes_ == "\033"; }

 private:
  std::optional<Keystroke> next_paste();
  /// 0 while it is incomplete.
  std::size_t key_length(bool after_pause) const;

  std::string bytes_;
  std::size_t searched_ = 0;  // for the end of a paste
};

}  // namespace banyan
