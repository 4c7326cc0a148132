#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "checkpoint/checkpoint.h"
#include "checkpoint/git_change.h"
#include "os/directories.h"

namespace banyan {

class Boundary;
class Database;
class FileTables;
class Git;
class ObjectStore;

struct CaptureLimits {
  std::uint64_t one_file = 1'000'000'000;
  /// For a root's untracked and very large files, and again for its ignored ones. Past it the largest new ones are left
  /// out.
  std::uint64_t one_root = 1'000'000'000;
  /// The largest thing past those limits that an undo copies only in order to delete it.
  std::uint64_t one_deletion = 5'000'000'000;
};

/// A session's view of its files. Checkpoints hold the scope's writable roots; the innermost root owns a file.
struct CaptureSource {
  const Boundary& boundary;
  std::function<Git(const fs::path& directory)> git;  // sandboxed, as `SessionScope::git`
  CaptureLimits limits;
  std::vector<CapturedRoot> vanished;            // further roots, whose directories have gone: they are held as empty
  std::vector<std::string> rebuildable;          // the setting
  std::vector<CapturedRepository> repositories;  // those that need not be found, as a direction's
  std::vector<CapturedRepository> former_repositories;  // of a checkpoint; captured unless they are found anew
  std::set<fs::path> insisted;                          // held whatever the limits, since they are about to be replaced
  bool guards_git = false;                              // its sandbox has private views of git
  std::function<void()> prepare;                        // called before each capture, if there is one
  std::function<std::optional<fs::path>()> git_program;  // for merging lines
  /// What git has listed, by the repository and the revisions, since the end of a turn asks the same twice.
  mutable std::map<std::pair<fs::path, std::set<std::string>>, std::string> listed_commits;
};

/// The changes that lead from one checkpoint to another.
struct Transition {
  Checkpoint from;
  Checkpoint to;
};

/// Empty fields match all.
struct CheckpointFilter {
  std::string workspace;
  std::string session;
  std::size_t limit = 0;
};

enum class SkipCause {
  not_held,       // one side of it is in no checkpoint
  changed_since,  // the turn that is undone, and the later content could not be kept
  in_use,         // by a process, or as part of a file that stays
  obstructed,     // by something else at its place, or in git's history
};

struct SkippedPath {
  std::string label;  // `root:path`
  SkipCause kind{};
  std::string cause;  // the same for people, as "it is too large to keep a copy of"
};

/// What a restore would do. Making one changes nothing.
struct RestorePlan {
  Checkpoint present;                       // the files that it starts from; not saved
  std::vector<FileChange> steps;            // `before` is what is there now, `after` what will be
  std::vector<FileChange> directories;      // those that come and go with the files in them
  std::vector<FileChange> conflicts;        // of a revert: changed since. `before` is what is there now
  std::vector<SkippedPath> skipped;         // left alone, since one side is not held
  std::vector<std::string> notices;         // that a HEAD has moved, that a root is not in the scope
  std::vector<GitChange> git;               // what it does to git's state
  std::vector<FileChange> git_steps;        // the same, as files of git directories
  std::map<std::string, std::string> made;  // by id: the contents that no checkpoint has, such as a merge of lines
  bool holds_oversized = false;             // `present` has files that any other capture leaves out

  bool empty() const { return steps.empty() && git_steps.empty(); }
};

struct RestoreReport {
  Checkpoint previous;  // saved first, so that the restore can itself be undone
  std::vector<FileChange> restored;
  std::vector<SkippedPath> skipped;  // changed between the plan and the write, or a folder that is not empty
  std::vector<GitChange> git;
};

/// Takes, keeps, compares and restores checkpoints, for all sessions. Safe for several threads.
class Checkpoints {
 public:
  /// Completes any restore that a crash interrupted.
  Checkpoints(const Directories& directories, Database& database, FileTables& tables);
  ~Checkpoints();

  /// The files as they are now, without an id. It costs what has changed since the last one, so with `same_files` it is
  /// also the cheap way to learn that nothing has.
  Checkpoint capture(const CaptureSource& source);
  /// Gives it an id. It survives a crash once this returns.
  Checkpoint save(Checkpoint captured, CheckpointOrigin origin);
  Checkpoint create(const CaptureSource& source, CheckpointOrigin origin);

  /// Throws `not_found`.
  Checkpoint get(const std::string& id) const;
  /// The newest first.
  std::vector<Checkpoint> list(const CheckpointFilter& filter) const;
  /// All of them in that order, holding only a few at a time.
  void for_each(const std::function<void(Checkpoint)>& visit) const;
  /// Drops the records; `collect_garbage` frees the space.
  void remove(const std::vector<std::string>& ids);
  void collect_garbage();
  /// Makes all checkpoints of a root those of its new place.
  void relocate(const fs::path& from, const fs::path& to);
  /// Drops what it has in memory of the roots in a directory that has gone. Their checkpoints stay.
  void forget(const fs::path& directory);
  /// For its usage.
  ObjectStore& objects();

  /// Over the roots that both hold, in the order of `after`'s roots and then of paths. A directory is listed only if
  /// it is empty, changed its mode, or replaced a file or was replaced by one. Rebuildable folders are left out unless
  /// the other side holds them; other changes that are not covered are listed. Throws if data is missing.
  std::vector<FileChange> diff(const Checkpoint& before, const Checkpoint& after,
                               const PathSelection& selection = {}) const;
  /// What happened to each repository in between; none for one in which git only tidied up or fetched.
  std::vector<GitChange> git_changes(const Checkpoint& before, const Checkpoint& after,
                                     GitDetail detail = GitDetail::whole) const;
  /// The same with the commits that were made, for which git is asked.
  std::vector<GitChange> git_changes(const CaptureSource& source, const Checkpoint& before,
                                     const Checkpoint& after) const;
  /// `same_files`, and no `git_changes`. It reads something only if a git directory was written.
  bool same_state(const Checkpoint& one, const Checkpoint& other) const;

  /// What the latest capture of this root had to leave out, with a folder in place of many of its files.
  std::vector<fs::path> unheld_in(const fs::path& root) const;

  /// The rebuildable folders that only `holder` has, as `root:path`.
  std::vector<std::string> ignored_only_in(const Checkpoint& holder, const Checkpoint& other,
                                           const PathSelection& selection = {}) const;
  /// What it says of an absolute path; absent if that lies in none of its roots.
  FileVersion version_in(const Checkpoint& checkpoint, const fs::path& path) const;
  /// A file's bytes or a link's target; empty for anything else. Throws if the data is missing.
  std::string content(const FileVersion& version) const;

  /// Makes the selected paths as they were in `target`. It deletes no ignored file unless that is selected by name, and
  /// of git's state it brings back what has gone, and drops no commit.
  RestorePlan plan_restore(const CaptureSource& source, const Checkpoint& target, const PathSelection& selection = {});
  /// Takes back exactly the selected changes of these stretches, the latest first. What changed between two of them
  /// stays, or is a conflict. Branches move back in all repositories or in none.
  RestorePlan plan_revert(const CaptureSource& source, const std::vector<Transition>& stretches,
                          const PathSelection& selection);
  /// Saves a checkpoint with this origin, then carries out all the steps or none, after a crash too. Refuses a plan
  /// that has conflicts. `on_journalled` is called in the transaction from which on a crash leads to their completion.
  RestoreReport apply(const RestorePlan& plan, CheckpointOrigin origin,
                      const std::function<void()>& on_journalled = {});

  /// What became of restores that a crash interrupted, for the user. Each sentence is handed out once.
  std::vector<std::string> take_recovery_notices();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace banyan
