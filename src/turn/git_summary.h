#pragma once

#include "base/json_of.h"
#include "checkpoint/git_change.h"

namespace banyan {

/// Under the names of their repositories, in the layout of `list_by_root`. For a turn and for a plan alike.
std::string list_git_changes(const std::vector<GitChange>& changes);

/// As it is printed.
struct GitLine {
  std::string status;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(GitLine, (), (status, text));

struct ShownRef {
  std::string name;
  std::optional<std::string> before;
  std::optional<std::string> after;
};
BOOST_DESCRIBE_STRUCT(ShownRef, (), (name, before, after));

BOOST_DESCRIBE_STRUCT(NewCommit, (), (id, subject));

struct ShownGitChange {
  std::string repository;
  std::vector<NewCommit> commits;
  std::vector<ShownRef> refs;
  std::vector<std::string> stashes_added;
  std::vector<std::string> stashes_dropped;
  std::size_t staged_paths = 0;
  std::vector<GitLine> lines;
};
BOOST_DESCRIBE_STRUCT(ShownGitChange, (),
                      (repository, commits, refs, stashes_added, stashes_dropped, staged_paths, lines));
ShownGitChange json_view(const GitChange& change);

}  // namespace banyan
