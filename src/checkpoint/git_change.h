#pragma once

#include <string>
#include <vector>

#include "base/time.h"
#include "os/files.h"

namespace banyan {

struct RefChange {
  std::string name;    // in full, or HEAD
  std::string before;  // an object id or `ref: NAME`; empty if there was no such ref
  std::string after;

  bool operator==(const RefChange&) const = default;
};

struct NewCommit {
  std::string id;
  std::string subject;
  Timestamp committed_at = 0;  // as it says itself, in whole seconds

  bool operator==(const NewCommit&) const = default;
};

/// Counting the staged paths reads both indexes, so an outline counts them only if nothing else has changed.
enum class GitDetail : std::uint8_t { whole, outline };

/// What happens to one repository's state, in a turn or in its undoing.
struct GitChange {
  std::string repository;  // as "web" or "web:vendor/lib"
  fs::path place;          // its work tree, or its git directory if it has none
  bool made = false;       // the repository as a whole
  bool deleted = false;
  std::vector<NewCommit> commits;          // the newest first, and at most 1,000
  std::vector<RefChange> refs;             // not those of remotes, unless they are deleted
  std::vector<std::string> stashes_added;  // their messages
  std::vector<std::string> stashes_dropped;
  std::size_t staged_paths = 0;  // how many differ in the index
  std::string operation_before;  // "merge", "rebase" and so on, if one has stopped
  std::string operation_after;
  bool operation_changed = false;
  std::vector<std::string> files;  // others of the git directory, such as info/exclude
  bool history_lost = false;       // objects, or lines of a reflog
  bool history_regained = false;

  bool empty() const { return *this == GitChange{repository, place}; }
  bool operator==(const GitChange&) const = default;
};

}  // namespace banyan
