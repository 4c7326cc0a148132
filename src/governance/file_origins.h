#pragma once

#include <optional>
#include <set>
#include <stop_token>

#include "git/history.h"
#include "governance/change_log.h"

namespace banyan {

struct TracedCommit {
  std::string id;
  std::string subject;

  auto operator<=>(const TracedCommit&) const = default;
};

/// What became of one turn's change to the file.
struct TracedChange {
  LoggedChange change;
  std::vector<std::size_t> lines;  // of the present file that it wrote, from 1
  std::vector<TracedCommit> commits;
  bool uncommitted = false;      // some of the change is in no commit
  std::set<std::string> rivals;  // sessions that ran meanwhile, and may as well have written some of those lines
};

struct FileOrigins {
  std::size_t line_count = 0;
  std::vector<BlamedLine> blame;      // empty if git does not have the file
  std::vector<TracedChange> changes;  // the latest first
};

/// What git says of some files of one repository. Each question is put once for all of them, and only when needed.
class TracedRepository {
 public:
  /// `git` is at its top, and the paths are relative to that.
  TracedRepository(Git git, std::vector<std::string> paths, std::stop_token stop)
      : git_(std::move(git)), paths_(std::move(paths)), stop_(std::move(stop)) {}

  bool has_history();
  /// Empty if git does not track it.
  std::vector<BlamedLine> blame(const std::string& path);
  /// The newest first. It may reach further back than `since`.
  const std::vector<CommittedVersion>& versions(const std::string& path, Timestamp since);
  bool is_uncommitted(const std::string& path);

 private:
  std::set<std::string> listed_by(std::vector<std::string> arguments, std::size_t bytes_before_path) const;

  Git git_;
  std::vector<std::string> paths_;
  std::stop_token stop_;
  std::optional<bool> has_history_;
  std::optional<std::set<std::string>> tracked_;
  std::optional<std::set<std::string>> uncommitted_;
  VersionsByPath versions_;
  std::optional<Timestamp> versions_since_;
};

/// One copy of a project's file.
struct TracedFile {
  std::string project_id;
  std::string path;  // relative to the project
  std::string bytes;
  std::string direction_id;
  TracedRepository* git = nullptr;  // if it is in one
  std::string git_path;             // relative to its top
};

/// Matches the file's lines and commits with the turns that changed it. Worked out on use, since commits are rewritten.
FileOrigins trace_file(const ChangeLog& log, const TracedFile& file);

}  // namespace banyan
