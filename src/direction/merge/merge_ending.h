#pragma once

#include "direction/merge/take_back.h"

// The ways in which an entry leaves the journal. If one throws, the entry stays for another try.
namespace banyan {

/// Once the mainlines have moved: the direction follows.
void close_merge(const MergeHost& host, MergeEntry& entry);

/// Puts both sides back. False if the direction keeps something that the user has done meanwhile.
bool take_back(const MergeHost& host, MergeEntry& entry, Changes changes, const std::optional<Checkpoint>& staged = {});

/// Those of a git that was killed along with a mediator or a verify command.
void clear_locks_of_commands(const MergeHost& host, const MergeEntry& entry);

/// Finishes or takes back what a crash has left, and says which.
void recover_merge(const MergeHost& host, MergeEntry entry);

/// Leaves both sides as they are.
void abandon_entry(const MergeHost& host, const MergeEntry& entry);

}  // namespace banyan
