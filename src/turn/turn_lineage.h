#pragma once

#include "session/session.h"
#include "turn/turn_log.h"

namespace banyan {

/// Whose lineage links apply to a session: its own, those of the sessions that it was forked from or started by, and
/// its direction's.
std::vector<std::string> lineage_subjects(const SessionHost& host, const std::string& session);

/// Ties a session to the proposal that it applies, and to the task for which that proposal was created.
void link_apply_session(const SessionHost& host, const std::string& session, const std::string& project_id,
                        const std::string& proposal, std::int64_t generation);

/// Reads the contents of a turn's changes, which is too slow for a transaction, and returns the step that records them.
std::function<void()> prepare_turn_lineage(SessionHost& host, const TurnRecord& turn,
                                           const std::vector<FileChange>& changes);

}  // namespace banyan
