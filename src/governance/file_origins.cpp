#include "governance/file_origins.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace banyan {
namespace {

/// Git keeps whole seconds.
bool could_be_in(const LoggedTurn& turn, Timestamp committed_at) { return turn.started_at < committed_at + 1000; }

/// A file that was renamed has its older turns under its older paths.
std::set<std::string> paths_through_time(const TracedFile& file, const std::vector<BlamedLine>& blame) {
  std::set<std::string> paths{file.path};
  for (const BlamedLine& line : blame) {
    if (file.git_path.ends_with(file.path)) {
      const std::string_view above(file.git_path.data(), file.git_path.size() - file.path.size());
      if (line.path.starts_with(above)) paths.insert(line.path.substr(above.size()));
    } else {
      paths.insert(file.path.substr(0, file.path.size() - file.git_path.size()) + line.path);
    }
  }
  return paths;
}

void add_commit(TracedChange& traced, TracedCommit commit) {
  if (std::ranges::find(traced.commits, commit.id, &TracedCommit::id) == traced.commits.end()) {
    traced.commits.push_back(std::move(commit));
  }
}

void attribute_lines(const TracedFile& file, const MarkedFile& marked, FileOrigins& origins) {
  for (std::size_t index = 0; index < marked.lines.size(); ++index) {
    const BlamedLine* blamed = index < origins.blame.size() ? &origins.blame[index] : nullptr;
    const bool committed = blamed != nullptr && !blamed->commit.empty();
    TracedChange* author = nullptr;
    int best = 0;
    for (TracedChange& traced : origins.changes) {
      const LoggedTurn& turn = traced.change.turn;
      // Only a commit carries a line from one copy of a repository to another.
      const bool possible =
          committed ? could_be_in(turn, blamed->committed_at) : !file.git || turn.direction_id == file.direction_id;
      const int agreement = possible ? line_agreement(marked, index, traced.change.file.written) : 0;
      if (agreement <= best) continue;
      best = agreement;
      author = &traced;
    }
    if (author == nullptr) continue;
    author->lines.push_back(index + 1);
    if (committed) add_commit(*author, {blamed->commit, blamed->subject});
    author->uncommitted = author->uncommitted || !committed;
  }
}

/// Finds the commits of changes that left no line: deletions, binary files, and what was rewritten since.
void attribute_versions(const TracedFile& file, FileOrigins& origins, const std::stop_token& stop) {
  const auto versions = read_versions(*file.git, file.git_path, stop);
  for (TracedChange& traced : origins.changes) {
    const auto first = std::find_if(versions.rbegin(), versions.rend(), [&](const CommittedVersion& version) {
      return version.content == traced.change.file.content && could_be_in(traced.change.turn, version.committed_at);
    });
    if (first != versions.rend()) add_commit(traced, {first->commit, first->subject});
  }
}

}  // namespace

FileOrigins trace_file(const ChangeLog& log, const TracedFile& file, const std::stop_token& stop) {
  const MarkedFile marked = mark_lines(file.bytes);
  FileOrigins origins{.line_count = marked.lines.size()};
  const bool has_history = file.git && file.git->head_commit();
  if (has_history && !marked.lines.empty() &&
      !file.git->run({"ls-files", "-z", "--", file.git_path}, {.stop = stop}).empty()) {
    origins.blame = read_blame(*file.git, file.git_path, "", stop);
  }
  for (const std::string& path : paths_through_time(file, origins.blame)) {
    for (LoggedChange& change : log.of_file(file.project_id, path)) origins.changes.push_back({std::move(change)});
  }
  std::ranges::stable_sort(origins.changes, std::greater(),
                           [](const TracedChange& traced) { return traced.change.turn.ended_at; });
  attribute_lines(file, marked, origins);
  if (has_history && !origins.changes.empty()) attribute_versions(file, origins, stop);
  return origins;
}

}  // namespace banyan
