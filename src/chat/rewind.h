#pragma once

#include "chat/transcript.h"
#include "turn/undo_choice.h"

namespace banyan {

/// The prompts that no rewind has abandoned, the oldest first.
std::vector<Event> standing_prompts(const Transcript& transcript);

/// What is left to undo of the turns from the prompt `seq` on. Throws if the files of one cannot be put back.
UndoChoice turns_to_rewind(const SessionScope& session, const Transcript& transcript, std::int64_t seq);

}  // namespace banyan
