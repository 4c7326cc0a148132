#pragma once

#include "session/session_scope.h"
#include "turn/guard/aside_store.h"

namespace banyan {

/// Gives the files the change or takes it out of them, as one turn that can be undone, and forgets it. If its direction
/// has gone, it is for the mainline. Throws, having changed nothing, if a later change is in the way.
void answer_aside_change(SessionHost& host, const Caller& caller, AsideChange change, bool accepted);

}  // namespace banyan
