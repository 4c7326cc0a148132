#pragma once

#include <set>

#include "checkpoint/git_change.h"
#include "checkpoint/stored_git.h"
#include "git/index_file.h"
#include "git/refs.h"
#include "git/reftable.h"

namespace banyan {

/// A repository that some checkpoints have in common. Its worktrees share refs and objects, which only one answers for.
struct ComparedRepository : CapturedRepository {
  bool leads = true;
  std::set<fs::path> own_git_dirs;  // of all the work trees in those checkpoints

  const fs::path& refs_dir() const { return private_dir.empty() ? common_dir : private_dir; }
  /// Where this ref and its log are written.
  const fs::path& home_of(const std::string& ref) const;
};

/// None unless all of them hold git's state.
std::vector<ComparedRepository> repositories_of(const std::vector<const Checkpoint*>& checkpoints);

struct StashEntry {
  std::string id;
  std::string rest;  // of its line in the log: who, when, a tab and the message. Empty once that has expired

  std::string message() const { return rest.substr(rest.find('\t') + 1); }
  bool operator==(const StashEntry& other) const { return id == other.id && rest.empty() == other.rest.empty(); }
};

/// What the files of a git directory mean. Git rewrites them at will, by packing or refreshing, so two moments are
/// compared by this and never by their bytes.
struct GitState {
  /// Reads all but the index and the objects.
  GitState(const StoredGit& stored, const ComparedRepository& repository);

  /// Empty on a branch that has no commit.
  std::string head_commit() const;
  /// Nothing if it is damaged.
  std::optional<IndexEntries> index(const ComparedRepository& repository) const;
  /// The same, with a damaged one as empty.
  IndexEntries staged(const ComparedRepository& repository) const { return index(repository).value_or(IndexEntries()); }
  /// "merge", "rebase" and so on; empty if none has stopped.
  std::string operation_name() const;

  StoredGit files;
  bool exists = false;
  bool in_reftable = false;
  std::size_t id_size = 0;
  Refs refs;                                  // with HEAD, without the stash
  Refs mirrored;                              // in a direction, the repository's own
  std::vector<StashEntry> stash;              // the oldest first
  std::set<std::string> elsewhere;            // the branches of work trees that the checkpoint does not hold
  std::map<fs::path, FileVersion> operation;  // the files and folders of a stopped merge, rebase or the like
};

/// Empty if the git directory has none, or a damaged one.
ReftableContents reftables_in(const StoredGit& files, const fs::path& directory);

/// The ref's object, or empty.
std::string resolved(const Refs& refs, const std::string& name);

bool is_remote_ref(std::string_view name);

/// Whether the entry of a git directory with this name belongs to `GitState::operation`.
bool is_operation_file(std::string_view name, bool in_linked_worktree);

}  // namespace banyan
