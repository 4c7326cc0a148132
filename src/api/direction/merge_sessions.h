#pragma once

#include "api/direction/direction_target.h"
#include "direction/merge/merge_host.h"

// The sessions that a merge works through.
namespace banyan {

class Sessions;

/// `sandboxed` is the user's choice, or that of the merge which is being recovered.
MergeHost merge_host(const DirectionTarget& target, bool sandboxed, std::function<void(const std::string&)> notice);

/// A new session that can write only the direction's worktrees: the projects without git are the mainline's too.
std::shared_ptr<Session> confined_session(Sessions& sessions, const DirectionTarget& target, SessionKind kind);

}  // namespace banyan
