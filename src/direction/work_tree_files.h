#pragma once

#include <span>

#include "git/index_file.h"
#include "git/repository.h"
#include "index/file_table.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// A work tree's file table laid beside its index. That answers in memory what git would scan the tree for.
/// Paths are relative to the work tree, and a folder's ends in a slash.
class WorkTreeFiles {
 public:
  /// Nothing if the table or the index cannot be read whole, so that git must be asked.
  static std::optional<WorkTreeFiles> read(FileTables& tables, const SandboxPolicy& policy,
                                           const Repository& repository);

  const IndexEntries& index() const { return index_; }
  /// Whether the index has this file, or any in this folder. Neither ends in a slash.
  bool has_indexed(const std::string& path) const;

  /// All that is there and not in the index, whatever the ignore rules say. An ignored folder and a nested repository
  /// count as one.
  const std::vector<std::string>& unindexed() const { return unindexed_; }
  /// Those of them that are ignored.
  const std::vector<std::string>& ignored() const { return ignored_; }
  /// As `unwatched_files`, of those that are there.
  const std::vector<std::string>& unwatched() const { return unwatched_; }

  /// Whether each file that should be checked out is just as git last saw it.
  bool is_as_indexed() const;
  bool has_inner_repositories() const { return has_inner_repositories_; }

 private:
  using Entries = std::span<const IndexEntry>;

  WorkTreeFiles(fs::path top, IndexEntries index) : top_(std::move(top)), index_(std::move(index)) {}

  void add_listed(const Listing& listing, const std::string& prefix, Entries entries);
  void add_unlisted(const std::string& prefix, Entries entries);
  /// A folder's path gets its slash.
  void add_entry(std::string& path, const FileStatus& status, bool ignored, const Listing* listing, Entries entries);

  fs::path top_;
  IndexEntries index_;
  std::vector<std::string> unindexed_;
  std::vector<std::string> ignored_;
  std::vector<std::string> unwatched_;
  std::size_t unchanged_ = 0;
  bool has_inner_repositories_ = false;
};

}  // namespace banyan
