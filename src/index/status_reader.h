#pragma once

#include "git/changes.h"
#include "git/repository.h"
#include "index/file_table.h"

namespace banyan {

/// A repository, or the part of one, whose status is wanted.
struct StatusQuery {
  std::string key;  // the same for queries that git would answer alike
  Repository repository;
  FileTree tree;
  std::string prefix;  // of the directory in the tree: empty or ending in a slash
  Caller caller;
  std::function<Git(const fs::path& directory)> git;  // is not called if nothing has changed
  std::function<FileTree()> tree_now;

  fs::path directory() const { return normal_path(tree.directory / prefix); }
};

/// Git compares each with every file.
inline constexpr std::size_t most_paths_asked_about = 100;

/// Asks git for a status, in the way that leaves it the least to read. Paths are relative to the query's directory.
class StatusReader {
 public:
  StatusReader(const StatusQuery& query, std::stop_token stop);

  RepositoryStatus at(const std::vector<std::string>& paths, StatusPart counting) const;

  /// `suspects` are all that may differ from the index, if that is known. Git scans the tree only if many paths are
  /// suspect or staged.
  RepositoryStatus whole(std::optional<std::vector<std::string>> suspects) const;

 private:
  std::optional<RepositoryStatus> from_part(const std::vector<std::string>& paths, StatusPart counting) const;
  bool ignores_case() const;

  const StatusQuery& query_;
  const Git git_;
  const std::stop_token stop_;
  mutable std::optional<bool> ignores_case_;
};

}  // namespace banyan
