#pragma once

#include "cli/chat_view.h"
#include "daemon/connection.h"
#include "os/console.h"

namespace banyan {

/// Between turns: shows an Apply session's progress, and the plans and sets of proposals that wait for the user.
/// With `interrupts`, it asks about each of those. Returns whether the user agreed to some and rejected none, so that
/// the agent can go on.
bool settle_standing(DaemonConnection& daemon, ChatView& view, const Interrupts* interrupts);

}  // namespace banyan
