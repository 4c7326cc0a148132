#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/time.h"
#include "checkpoint/reason.h"
#include "os/files.h"

namespace banyan {

struct CapturedRoot {
  std::string name;
  fs::path path;
  std::string tree;                          // equal for equal files, with the same ones left out
  std::map<std::string, std::string> heads;  // commits, by the repository's prefix, as "" or "lib/"
};

/// A work tree, or a bare repository, and where its git keeps what.
struct CapturedRepository {
  std::string name;  // as "web" or "web:vendor/lib"
  fs::path place;    // the work tree, or else `git_dir`
  fs::path git_dir;
  fs::path common_dir;
  fs::path private_dir;  // in a direction's sandbox: has the stash, and all refs but `branch`
  std::string branch;
  bool guarded = false;  // sessions have a view of it, so a change to what git runs is the user's
};

/// What someone else added to git during a turn: the paths of refs, and the ids of stashes.
struct OthersWork {
  std::set<std::string> wholly;
  std::set<std::string> partly;  // branches that have the turn's commits too, or may have
};

/// Why a checkpoint was taken, and for whom. The engine only stores it.
struct CheckpointOrigin {
  std::string workspace;  // whatever the caller lists checkpoints by
  std::string session;    // may be empty
  CheckpointReason reason;
  std::string label;
};

/// The files and the git state of some roots at one moment.
struct Checkpoint {
  std::string id;  // empty until it is saved
  Timestamp created_at = 0;
  CheckpointOrigin origin;
  std::vector<CapturedRoot> roots;
  std::vector<std::string> notices;   // what it does not cover beyond rebuildable folders, as sentences for the user
  std::shared_ptr<const void> lease;  // keeps the content of one that is not saved from being collected
  std::vector<CapturedRepository> repositories;
  std::map<fs::path, std::string> git_trees;  // the files of the git directories, which may hold further ones
  OthersWork others;                          // in the last checkpoint of a turn
  bool holds_all = true;                      // false in the first format, which had no ignored files and no git state

  /// Null if it does not hold the root at this path.
  const CapturedRoot* root_at(const fs::path& path) const;
  /// The innermost of its roots that holds the path; null if none does.
  const CapturedRoot* root_around(const fs::path& path) const;
};

/// Whether both hold the same roots with the same files. Reads nothing.
bool same_files(const Checkpoint& a, const Checkpoint& b);

/// The numbers are stored: add to the end.
enum class EntryKind : std::uint8_t {
  absent,
  file,
  link,
  directory,
  // Something was there, or may have been, and the checkpoint does not hold it.
  ignored,  // a rebuildable folder; in the first format, whatever git ignored
  too_large,
  unreadable,
  other_root,
  git_directory,  // held apart from the files
};

inline bool is_covered(EntryKind kind) { return kind <= EntryKind::directory; }

/// "file", "too large" and so on.
std::string_view name_of(EntryKind kind);

/// What a checkpoint says of one path.
struct FileVersion {
  EntryKind kind = EntryKind::absent;
  std::uint32_t mode = 0;  // the permission bits
  std::uint64_t size = 0;
  std::string content;  // the git blob id of a file's bytes or a link's target

  bool exists() const { return kind != EntryKind::absent; }
  bool is_covered() const { return banyan::is_covered(kind); }
  bool is_directory() const { return kind == EntryKind::directory; }
  bool has_content() const { return kind == EntryKind::file || kind == EntryKind::link; }
  bool operator==(const FileVersion&) const = default;
};

struct FileChange {
  std::string root;  // its name
  fs::path root_path;
  std::string path;  // relative to the root
  FileVersion before;
  FileVersion after;
  bool ignored = false;  // by git, on each side that has it

  std::string label() const { return root + ':' + path; }
  fs::path absolute() const { return root_path / path; }
  /// False if one side is not held, so that it can be neither shown nor reverted.
  bool is_covered() const { return before.is_covered() && after.is_covered(); }
};

/// Some paths, each with all beneath it. They are absolute and canonical; a root's path selects that root.
struct PathSelection {
  std::vector<fs::path> only;  // none means everything
  std::vector<fs::path> except;
  bool git = true;  // with the state of the repositories that lie in `only`

  bool holds(const fs::path& path) const;
  /// Whether it holds the path or something beneath it.
  bool reaches(const fs::path& path) const;
};

}  // namespace banyan
