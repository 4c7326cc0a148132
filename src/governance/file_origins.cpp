#include "governance/file_origins.h"

#include <algorithm>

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

/// The latest first. The turns of a path that the file had earlier count up to the move.
std::vector<TracedChange> changes_through_moves(const ChangeLog& log, const TracedFile& file,
                                                const std::vector<BlamedLine>& blame) {
  std::vector<std::pair<std::string, Timestamp>> places;
  for (const std::string& path : paths_through_time(file, blame)) places.emplace_back(path, INT64_MAX);
  std::set<std::pair<std::int64_t, std::string>> seen;
  std::vector<TracedChange> changes;
  while (!places.empty()) {
    const auto [path, until] = places.back();
    places.pop_back();
    for (LoggedChange& change : log.of_file(file.project_id, path)) {
      const bool left_it = path != file.path && change.file.has_lines && change.file.content.empty();
      if (left_it || change.turn.ended_at > until || !seen.emplace(change.turn.id, path).second) continue;
      if (!change.file.moved_from.empty()) places.emplace_back(change.file.moved_from, change.turn.ended_at);
      changes.push_back({std::move(change)});
    }
  }
  std::ranges::stable_sort(changes, std::greater(),
                           [](const TracedChange& traced) { return traced.change.turn.ended_at; });
  return changes;
}

/// A turn's changes are all that happened to the files while it ran, so both turns have each other's.
bool ran_together(const LoggedTurn& one, const LoggedTurn& other) {
  return one.session() != other.session() && one.direction_id == other.direction_id &&
         one.started_at < other.ended_at && other.started_at < one.ended_at;
}

/// The latest of the turns that agree best with a line, and those of them that ran together with it.
/// `commit` is null if the line is in none.
std::vector<TracedChange*> authors_of_line(const TracedFile& file, const MarkedFile& marked, std::size_t index,
                                           const BlamedLine* commit, FileOrigins& origins) {
  std::vector<TracedChange*> authors;
  int best = 0;
  for (TracedChange& traced : origins.changes) {
    const LoggedTurn& turn = traced.change.turn;
    // Only a commit carries a line from one copy of a repository to another.
    const bool possible = commit != nullptr ? could_be_in(turn, commit->committed_at)
                                            : file.git == nullptr || turn.direction_id == file.direction_id;
    const int agreement = possible ? line_agreement(marked, index, traced.change.file.written) : 0;
    if (agreement > best) {
      best = agreement;
      authors = {&traced};
    } else if (agreement == best && best > 0 && ran_together(authors.front()->change.turn, turn)) {
      authors.push_back(&traced);
    }
  }
  return authors;
}

void attribute_lines(const TracedFile& file, const MarkedFile& marked, FileOrigins& origins) {
  for (std::size_t index = 0; index < marked.lines.size(); ++index) {
    const bool committed = index < origins.blame.size() && !origins.blame[index].commit.empty();
    const BlamedLine* commit = committed ? &origins.blame[index] : nullptr;
    const auto authors = authors_of_line(file, marked, index, commit, origins);
    for (TracedChange* author : authors) {
      author->lines.push_back(index + 1);
      if (committed) add_commit(*author, {commit->commit, commit->subject});
      author->uncommitted = author->uncommitted || !committed;
      for (const TracedChange* other : authors) author->rivals.insert(other->change.turn.session());
      author->rivals.erase(author->change.turn.session());
    }
  }
}

/// Finds the commits of changes that left no line: deletions, binary files, and what was rewritten since.
void attribute_versions(const TracedFile& file, FileOrigins& origins) {
  Timestamp earliest = INT64_MAX;
  for (const TracedChange& traced : origins.changes) earliest = std::min(earliest, traced.change.turn.started_at);
  // No older commit can hold a turn's work, and for a new file git would look through all of them.
  const auto& versions = file.git->versions(file.git_path, earliest);
  for (TracedChange& traced : origins.changes) {
    const auto first = std::find_if(versions.rbegin(), versions.rend(), [&](const CommittedVersion& version) {
      return version.content == traced.change.file.content && could_be_in(traced.change.turn, version.committed_at);
    });
    if (first != versions.rend()) add_commit(traced, {first->commit, first->subject});
  }
  const auto latest = std::ranges::find(origins.changes, file.direction_id,
                                        [](const TracedChange& traced) { return traced.change.turn.direction_id; });
  if (latest == origins.changes.end() || !latest->lines.empty() || !latest->commits.empty()) return;
  latest->uncommitted = file.git->is_uncommitted(file.git_path);
}

}  // namespace

std::set<std::string> TracedRepository::listed_by(std::vector<std::string> arguments,
                                                  std::size_t bytes_before_path) const {
  arguments.insert(arguments.end(), {"-z", "--"});
  arguments.insert(arguments.end(), paths_.begin(), paths_.end());
  const std::string output = git_.run(arguments, {.stop = stop_});
  std::set<std::string> listed;
  for (const std::string_view entry : split(output, '\0'))
    listed.emplace(entry.substr(std::min(bytes_before_path, entry.size())));
  return listed;
}

bool TracedRepository::has_history() {
  if (!has_history_) has_history_ = git_.head_commit().has_value();
  return *has_history_;
}

std::vector<BlamedLine> TracedRepository::blame(const std::string& path) {
  if (!tracked_) tracked_ = listed_by({"ls-files"}, 0);
  return tracked_->contains(path) ? read_blame(git_, path, "", stop_) : std::vector<BlamedLine>();
}

const std::vector<CommittedVersion>& TracedRepository::versions(const std::string& path, Timestamp since) {
  if (!versions_since_ || since < *versions_since_) {
    // Twice as far back when it is asked again, so that this happens only a few times.
    if (versions_since_) since = std::max<Timestamp>(0, std::min(since, since - (now() - since)));
    versions_ = read_versions(git_, paths_, since, stop_);
    versions_since_ = since;
  }
  return versions_[path];
}

bool TracedRepository::is_uncommitted(const std::string& path) {
  if (!uncommitted_) uncommitted_ = listed_by({"status", "--porcelain", "--no-renames", "--untracked-files=all"}, 3);
  return uncommitted_->contains(path);
}

FileOrigins trace_file(const ChangeLog& log, const TracedFile& file) {
  const MarkedFile marked = mark_lines(file.bytes);
  FileOrigins origins{.line_count = marked.lines.size()};
  const bool has_history = file.git != nullptr && file.git->has_history();
  if (has_history && !marked.lines.empty()) origins.blame = file.git->blame(file.git_path);
  origins.changes = changes_through_moves(log, file, origins.blame);
  attribute_lines(file, marked, origins);
  if (has_history && !origins.changes.empty()) attribute_versions(file, origins);
  return origins;
}

}  // namespace banyan
