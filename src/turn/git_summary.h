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
inline ShownRef json_view(const RefChange& ref) {
  return {ref.name, unless_empty(ref.before), unless_empty(ref.after)};
}

BOOST_DESCRIBE_STRUCT(NewCommit, (), (id, subject));

struct ShownGitChange : GitChange {
  std::vector<GitLine> lines() const;
};
BOOST_DESCRIBE_STRUCT(ShownGitChange, (),
                      (repository, commits, refs, stashes_added, stashes_dropped, staged_paths, lines));
inline ShownGitChange json_view(const GitChange& change) { return {change}; }

}  // namespace banyan
