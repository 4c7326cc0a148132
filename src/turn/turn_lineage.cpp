#include "turn/turn_lineage.h"

#include <algorithm>

#include "base/error.h"
#include "checkpoint/checkpoints.h"
#include "direction/directions.h"
#include "governance/change_log.h"
#include "governance/lineage.h"
#include "session/sessions.h"
#include "turn/move_sources.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

// These bound what the end of a turn costs. Past them a file is known to have changed, but not in which lines.
constexpr std::uint64_t traced_bytes_of_file = 1'000'000;
constexpr std::uint64_t traced_bytes_of_turn = 8'000'000;
constexpr std::size_t traced_files_of_turn = 500;

std::string project_of_root(Database& database, const std::string& session, const fs::path& path) {
  const SessionRecord record = stored_session(database, session).value_or(SessionRecord());
  for (const Root& root : record.scope.roots) {
    if (root.path == path) return root.project_id;
  }
  for (const Direction& direction : Directions(database).all()) {
    const auto place = std::ranges::find(direction.placements, path, &Placement::path);
    if (place != direction.placements.end()) return place->root_id;
  }
  return Workspaces(database).known_project_id(path);
}

LoggedTurn logged_turn(const SessionHost& host, const TurnRecord& turn) {
  LoggedTurn logged{.id = turn.id,
                    .kind = turn.kind,
                    .title = turn.title,
                    .workspace_id = turn.session.workspace_id,
                    .subjects = lineage_subjects(host, turn.session.id),
                    .started_at = turn.started_at,
                    .ended_at = turn.ended_at};
  if (const auto session = stored_session(host.database, turn.session.id)) {
    logged.direction_id = session->direction_id;
    logged.direction_name = session->direction_name;
  }
  if (turn.kind == TurnKind::chat || turn.kind == TurnKind::prompt) {
    logged.prompt_seq = host.turns.facts().prompt_since(turn.session.id, turn.started_at);
  }
  return logged;
}

void trace_lines(const Checkpoints& checkpoints, const FileVersion& before, const FileVersion& after,
                 LoggedFile& file) try {
  file.written = lines_written(mark_lines(checkpoints.content(before)), mark_lines(checkpoints.content(after)));
  file.has_lines = true;
} catch (const Error&) {
  file.has_lines = false;  // A damaged copy must not keep the turn from ending.
}

}  // namespace

std::vector<std::string> lineage_subjects(const SessionHost& host, const std::string& session) {
  std::vector<std::string> subjects{session};
  std::string direction;
  for (std::size_t at = 0; at < subjects.size(); ++at) {
    const auto record = stored_session(host.database, subjects[at]);
    if (!record) continue;
    if (at == 0) direction = record->direction_id;
    for (const std::string& source : {record->forked_from, host.turns.facts().parent(record->id)}) {
      if (!source.empty() && std::ranges::find(subjects, source) == subjects.end()) subjects.push_back(source);
    }
  }
  if (!direction.empty()) subjects.push_back(direction);
  return subjects;
}

void link_apply_session(const SessionHost& host, const std::string& session, const std::string& project_id,
                        const std::string& proposal, std::int64_t generation) {
  Database& database = host.database;
  std::string title;
  auto earlier = links_to(database, LinkKind::proposal, proposal, project_id);
  std::erase_if(earlier, [&](const LineageLink& link) { return !link.is_of_generation(generation); });
  if (!earlier.empty()) {
    title = earlier.back().title;
    const auto links = links_of(database, lineage_subjects(host, earlier.back().subject));
    if (const auto task = std::ranges::find(links, LinkKind::task, &LineageLink::kind); task != links.end()) {
      record_lineage(database, {session, LinkKind::task, task->reference, task->title});
    }
  }
  record_lineage(database, {session, LinkKind::proposal, proposal, title, project_id, generation});
}

std::function<void()> prepare_turn_lineage(SessionHost& host, const TurnRecord& turn,
                                           const std::vector<FileChange>& changes) {
  // What an operation brings in or back was written by an earlier turn.
  if (is_operation(turn.kind)) return [] {};
  std::map<fs::path, std::string> projects;
  std::vector<LoggedFile> files;
  std::uint64_t bytes = 0;
  const MoveSources sources(changes);
  for (const FileChange& change : changes) {
    if (change.after.is_directory() || (change.before.is_directory() && !change.after.exists())) continue;
    const auto [project, is_new] = projects.try_emplace(change.root_path);
    if (is_new) project->second = project_of_root(host.database, turn.session.id, change.root_path);
    if (project->second.empty()) continue;
    LoggedFile& file = files.emplace_back(LoggedFile{project->second, change.path, change.after.content});
    const FileChange* source = sources.likeliest(change);
    if (source != nullptr) file.moved_from = source->path;
    const FileVersion& before = source != nullptr ? source->before : change.before;
    const std::uint64_t size = std::max(before.size, change.after.size);
    if (!change.after.exists() || (before.has_content() && before.content == change.after.content)) {
      file.has_lines = true;
    } else if (change.is_covered() && size <= traced_bytes_of_file && bytes + size <= traced_bytes_of_turn &&
               files.size() <= traced_files_of_turn) {
      bytes += size;
      trace_lines(host.checkpoints, before, change.after, file);
    }
  }
  return [&database = host.database, logged = logged_turn(host, turn), files = std::move(files)] {
    ChangeLog(database).record(logged, files);
  };
}

}  // namespace banyan
