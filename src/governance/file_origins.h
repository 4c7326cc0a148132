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

/// One copy of a project's file.
struct TracedFile {
  std::string project_id;
  std::string path;  // relative to the project
  std::string bytes;
  std::string direction_id;
  std::optional<Git> git;  // at the top of its repository, if it has one
  std::string git_path;    // relative to that
};

/// Matches the file's lines and commits with the turns that changed it. Worked out on use, since commits are rewritten.
FileOrigins trace_file(const ChangeLog& log, const TracedFile& file, const std::stop_token& stop);

}  // namespace banyan
