#pragma once

#include "checkpoint/checkpoints.h"
#include "turn/turn_log.h"

namespace banyan {

class SessionScope;

/// What belongs to finished turns: the stretches between their gaps in which something changed, with those that adjoin
/// as one. Turns and stretches both come the latest first.
std::vector<Transition> stretches_of(const Checkpoints& checkpoints, const std::vector<TurnRecord>& turns);
/// The same for a turn that is still open, up to `end`.
std::vector<Transition> stretches_until(const Checkpoints& checkpoints, const TurnRecord& turn, const Checkpoint& end);

/// Each file from its first version in these stretches to its last, in the order of `Checkpoints::diff`.
std::vector<FileChange> changes_in(const Checkpoints& checkpoints, const std::vector<Transition>& stretches,
                                   const PathSelection& selection = {});

/// The same for each repository. With a source, git is asked which commits were made.
std::vector<GitChange> git_changes_in(const Checkpoints& checkpoints, const std::vector<Transition>& stretches,
                                      const CaptureSource* source = nullptr);

/// On one line, with at most `limit` files; empty if there are no changes.
std::string name_changes(std::vector<FileChange> files, const std::vector<GitChange>& git, std::size_t limit);

/// Without the files that are hidden from it.
std::vector<FileChange> shown_to_agent(const SessionScope& session, std::vector<FileChange> files);

/// A sentence that names what changed in the turns' gaps; empty if they have none. `agent` is the session whose agent
/// reads it, if one does.
std::string describe_gaps(const Checkpoints& checkpoints, const std::vector<TurnRecord>& turns,
                          const SessionScope* agent = nullptr);

}  // namespace banyan
