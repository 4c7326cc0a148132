#pragma once

#include <string>

#include "base/enums.h"

namespace banyan {

enum class TurnKind {
  chat,
  run,
  tool,
  prompt,   // in an agent's own interface, under a run
  between,  // two such prompts; always unsure
  merge,
  sync,
  restore,
  undo,  // undone only by its number, or repeating undo could not walk back
};
BOOST_DESCRIBE_ENUM(TurnKind, chat, run, tool, prompt, between, merge, sync, restore, undo);

/// One of Banyan's own. What it changes is kept out of every turn that runs meanwhile.
inline bool is_operation(TurnKind kind) { return kind >= TurnKind::merge; }

/// Those that are taken `meanwhile` are the ends of a turn's gaps, and last as long as the turn.
BOOST_DEFINE_ENUM_CLASS(Occasion, manual, settled, meanwhile, before, during, after);

/// Why a checkpoint was taken. It is stored and shown as "manual" or "before chat".
struct CheckpointReason {
  Occasion occasion = Occasion::manual;
  std::optional<TurnKind> turn;  // that it was taken before, during or after

  static CheckpointReason named(std::string_view words) {
    const std::size_t space = words.find(' ');
    return {enum_named<Occasion>(words.substr(0, space)).value_or(Occasion::manual),
            enum_named<TurnKind>(words.substr(space + 1))};
  }
  std::string words() const {
    std::string text(word_of(occasion));
    return turn ? text.append(" ").append(word_of(*turn)) : text;
  }
  bool is(Occasion when, TurnKind kind) const { return occasion == when && turn == kind; }
};

}  // namespace banyan
