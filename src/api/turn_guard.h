#pragma once

#include "api/request.h"

namespace banyan {

/// Acts on the argument `no_checkpoints`.
void apply_no_checkpoints(Request& request, const SessionScope& session);

/// Calls what begins a turn. While its checkpoint fails, a person chooses to retry, to disable checkpoints or to stop.
void begin_with_checkpoint(Request& request, const SessionScope& session, const std::function<void()>& begin);

/// Runs a tool that can write as part of a turn: the session's running one, or one of its own.
Reply call_within_turn(Request& request, const Operation& tool);

}  // namespace banyan
