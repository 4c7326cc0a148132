#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "base/time.h"
#include "index/change_feed.h"
#include "index/node.h"
#include "index/path_finder.h"
#include "scope/location.h"

namespace banyan {

class LazyFlatTree;
class PathSet;
struct StalePaths;
class TrackedOverlay;

/// The files beneath a root at one moment, by git's ignore rules. Roots that lie inside it are not set apart.
struct FileTree {
  fs::path directory;
  NodePtr top;
  std::vector<std::string> git_directories;  // the prefixes, as "" or "lib/", of the directories that hold a `.git`
  std::string blind_spot;                    // why it was read whole, as it will be each time; mostly empty
  std::shared_ptr<const LazyFlatTree> flat;
  std::uint64_t updates = 0;              // grows with any report, even of a file that came and went between two trees
  std::multiset<fs::path> problem_paths;  // of all its listings
};

/// Throws if git, at work in this directory, would wait for ever to open a FIFO that is named like its rules.
void refuse_fifos_for_git(const FileTree& tree, const fs::path& directory);

/// Keeps one directory's tree current. Shared by all sessions.
class FileTable {
 public:
  FileTable(fs::path directory, ChangeFeed& feed, UnlistedTest unlisted = nullptr)
      : tree_{std::move(directory)}, changes_(feed), unlisted_(unlisted) {}

  /// Reflects every write that finished before the call. Throws if the directory has gone or holds too much.
  /// With `only`, the tree holds just those files and their directories, whatever the rules ignore.
  FileTree current(const Boundary& boundary, const std::shared_ptr<const PathSet>& only = {});

 private:
  Listing check_outer_rules(const Boundary& boundary, StalePaths& stale);
  void check_linked_files(const Fd& root, StalePaths& stale) const;
  /// Returns whether more files must be checked for being linked.
  bool adopt(NodePtr top);

  std::mutex mutex_;
  FileTree tree_;
  ChangeFeed::Subscription changes_;
  UnlistedTest unlisted_;
  std::shared_ptr<const PathSet> only_;
  bool trusted_ = false;
  std::uint64_t root_inode_ = 0;
  std::map<std::string, std::uint64_t> outer_rules_;  // by prefix: fingerprints of rules from outside the tree
  std::set<std::string> linked_files_;                // those with several hard links
  std::optional<Error> refusal_;                      // is repeated for a while, since finding it out is slow
  Timestamp refused_at_ = 0;
};

/// Whether what is kept in memory for a root, and was last used then, may be dropped.
inline bool is_long_unused(Timestamp used_at) { return now() - used_at > 30 * 60'000; }

/// The daemon's tables, one for each root in use.
class FileTables {
 public:
  /// For a root of the boundary's scope.
  FileTree current(const Boundary& boundary, const Root& root);

  /// The same, and the files that git tracks although its rules ignore them, which are not marked as ignored here.
  FileTree searched(const Boundary& boundary, const Root& root);

  /// For a directory that a root's tree leaves out, such as an ignored one or a git directory.
  FileTree of_all_files(const Boundary& boundary, const fs::path& directory, UnlistedTest unlisted);

  PathFinder& finder() { return finder_; }

  /// Drops the tables that nobody has asked for in half an hour.
  void release_idle();
  /// Drops those in a directory that has gone.
  void forget(const fs::path& directory);

 private:
  struct Entry {
    std::shared_ptr<FileTable> table;
    std::shared_ptr<TrackedOverlay> overlay;  // once the root is searched
    Timestamp used_at = 0;
  };

  ChangeFeed feed_;
  std::mutex mutex_;
  std::map<std::pair<std::string, UnlistedTest>, Entry> tables_;
  PathFinder finder_{*this};
};

/// The prefixes, as "lib/", of the scope's other roots beneath this one. Their files are not this root's.
std::vector<std::string> inner_root_prefixes(const Scope& scope, const Root& root);

/// Those, and what the boundary hides in the root: a folder as a prefix, and a file by its path.
std::vector<std::string> excluded_paths(const Boundary& boundary, const Root& root);

/// Whether a path starts with one of these prefixes, or is one of these files.
bool lies_beneath(std::string_view path, const std::vector<std::string>& prefixes);

}  // namespace banyan
