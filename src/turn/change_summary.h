#pragma once

#include "base/json_of.h"
#include "checkpoint/checkpoint.h"
#include "turn/git_summary.h"

namespace banyan {

/// What a turn changed.
struct ChangeSummary {
  std::int64_t turn = 0;
  std::string before;  // ids of checkpoints
  std::string after;
  std::vector<FileChange> files;
  std::vector<std::string> notices;
  std::vector<GitChange> git;
};

BOOST_DEFINE_ENUM_CLASS(ChangeStatus, added, deleted, modified, renamed, mode);

/// Never `renamed`, which takes two changes.
ChangeStatus status_of(const FileChange& change);

/// The files under the names of their roots, at most `limit` for each. Numbers, if wanted, count from 1.
std::string list_by_root(const std::vector<FileChange>& files, std::size_t limit, bool numbered = false);

/// Their labels on one line, at most `limit` of them.
std::string name_files(const std::vector<FileChange>& files, std::size_t limit);
std::string name_some(const std::vector<std::string>& labels, std::size_t limit = 10);

/// Empty if there is nothing to say, as after most answers of an agent.
std::string describe(const ChangeSummary& summary);

struct ShownVersion {
  std::string kind;
  std::string mode;
  std::uint64_t size = 0;
};
BOOST_DESCRIBE_STRUCT(ShownVersion, (), (kind, mode, size));

struct ShownChange {
  std::string root;
  std::string path;
  std::string label;
  ChangeStatus status = ChangeStatus::modified;
  bool covered = true;
  bool ignored = false;
  std::optional<ShownVersion> before;
  std::optional<ShownVersion> after;
};
BOOST_DESCRIBE_STRUCT(ShownChange, (), (root, path, label, status, covered, ignored, before, after));
ShownChange json_view(const FileChange& change);

struct ChangedRoot {
  std::string root;
  std::size_t count = 0;
  std::vector<ShownChange> files;  // at most 1,000, the ignored ones last
};
BOOST_DESCRIBE_STRUCT(ChangedRoot, (), (root, count, files));

/// It is part of a transcript's event, so this shape is a stored format.
struct TurnChanges {
  std::int64_t turn = 0;
  std::string before;
  std::string after;
  std::size_t count = 0;
  std::vector<ChangedRoot> roots;
  std::vector<std::string> notices;
  std::string text;
  std::vector<ShownGitChange> git;
};
BOOST_DESCRIBE_STRUCT(TurnChanges, (), (turn, before, after, count, roots, notices, text, git));
TurnChanges json_view(const ChangeSummary& summary);

}  // namespace banyan
