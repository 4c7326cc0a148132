#pragma once

#include "chat/transcript.h"

namespace banyan {

/// The turns before the last prompt, as text for a model. Past `limit` bytes its start is left out, and it says so.
std::string replay_of(const Transcript& transcript, std::size_t limit = 200'000);

}  // namespace banyan
