#pragma once

#include "base/json.h"
#include "checkpoint/checkpoint.h"
#include "session/git_summary.h"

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

/// "added", "deleted", "modified" or "mode".
std::string_view status_of(const FileChange& change);

/// A path on one line, in quotes and with escapes where it needs them, as git writes it.
std::string quoted_path(std::string_view path);

/// The files under the names of their roots, at most `limit` for each. Numbers, if wanted, count from 1.
std::string list_by_root(const std::vector<FileChange>& files, std::size_t limit, bool numbered = false);

/// Their labels on one line, at most `limit` of them.
std::string name_files(const std::vector<FileChange>& files, std::size_t limit);
std::string name_some(const std::vector<std::string>& labels, std::size_t limit = 10);

/// Empty if there is nothing to say, as after most answers of an agent.
std::string describe(const ChangeSummary& summary);

// A summary is part of a transcript's event, which is stored as JSON.
json::object to_json(const FileChange& change);
json::object to_json(const ChangeSummary& summary);

}  // namespace banyan
