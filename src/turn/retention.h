#pragma once

#include <thread>

#include "checkpoint/checkpoint.h"
#include "session/session.h"

namespace banyan {

/// Those past the age or the count that the settings allow, in all workspaces.
std::vector<Checkpoint> expired_checkpoints(SessionHost& host);

/// Takes out those that an unfinished turn still needs.
void spare_open_turns(SessionHost& host, std::vector<Checkpoint>& checkpoints);

/// Drops them and the turns that need them, and frees their space. Returns how many it dropped.
std::size_t drop_checkpoints(SessionHost& host, std::vector<Checkpoint> checkpoints);

/// Drops the oldest while the store is over its limit, but none of the last day. Returns how many.
std::size_t shrink_store(SessionHost& host);

/// Applies the settings for retention soon after the daemon starts, and then from time to time.
std::jthread start_retention(SessionHost& host);

inline constexpr Timestamp milliseconds_a_day = 86'400'000;

}  // namespace banyan
