#pragma once

#include <optional>

#include "tty/keys.h"
#include "tty/styled_text.h"

namespace banyan {

struct MenuEntry {
  std::string name;
  std::string detail;
  std::vector<std::string> words;  // that choose it, beside its number; the first is shown
  bool takes_text = false;         // anything else that is typed is for this entry
  bool checked = false;
};

/// Entries to choose from with the arrow keys, or by typing a number or a word. Only Enter chooses, so a key that was
/// meant for something else does not, and a terminal that sends whole lines works too.
struct Menu {
  std::string question;
  std::vector<MenuEntry> entries;
  std::optional<std::size_t> pointed;  // by the arrow keys
  bool several = false;                // Space ticks entries
  bool yields_to_tab = false;
  StyledLines heading;
  std::string keys = "Esc cancels";

  /// What Enter would choose.
  std::optional<std::size_t> chosen(std::string_view typed) const;
  /// What was typed, if it is for the entry that takes text.
  std::string text_in(std::string_view typed) const;
  /// The ticked entries, or those whose numbers were typed, or the chosen one.
  std::vector<std::size_t> all_chosen(std::string_view typed) const;

  /// False for a key that is not the menu's.
  bool press(const Keystroke& key, std::string_view typed);
  /// At most `most` entries, around the chosen one.
  StyledLines lines(std::string_view typed, std::size_t columns, std::size_t most) const;

 private:
  std::optional<std::size_t> named(std::string_view word) const;
  std::vector<std::size_t> numbered(std::string_view typed) const;
  std::optional<std::size_t> text_entry() const;
};

}  // namespace banyan
