#include "api/checkpoint_view.h"

#include <fmt/format.h>

#include "base/text.h"
#include "checkpoint/stored_tree.h"
#include "git/patch.h"
#include "scope/location.h"
#include "session/change_summary.h"
#include "session/session.h"
#include "session/sessions.h"
#include "session/turn_log.h"
#include "workspace/workspace.h"

namespace banyan {

json::object checkpoint_json(const Checkpoint& checkpoint) {
  json::array roots;
  for (const CapturedRoot& root : checkpoint.roots) {
    roots.push_back(json::object{{"name", root.name}, {"path", root.path.string()}});
  }
  return {{"id", checkpoint.id},
          {"created_at", iso_time(checkpoint.created_at)},
          {"session", checkpoint.origin.session},
          {"reason", checkpoint.origin.reason},
          {"label", checkpoint.origin.label},
          {"roots", std::move(roots)},
          {"notices", to_array(checkpoint.notices)}};
}

json::object turn_json(const TurnRecord& turn) {
  json::object changed;
  for (const Root& root : turn.session.scope.roots) {
    if (turn.changed.contains(root.path)) changed[root.name] = turn.changed.at(root.path);
  }
  json::object data{{"id", turn.id},
                    {"series", turn.series},
                    {"kind", turn.kind},
                    {"title", turn.title},
                    {"before", turn.before},
                    {"session", turn.session.id},
                    {"cut_off", turn.cut_off},
                    {"started_at", iso_time(turn.started_at)},
                    {"undone", turn.undo.undone},
                    {"changed", std::move(changed)}};
  data["remainder"] = to_array(turn.undo.remainder);
  data["undone_by"] = turn.undone_by != 0 ? json::value(turn.undone_by) : json::value();
  data["unsure"] = turn.unsure;
  json::array& changed_git = data["changed_git"].emplace_array();
  for (const Root& root : turn.session.scope.roots) {
    if (turn.changed_git.contains(root.path)) changed_git.emplace_back(root.name);
  }
  data["after"] = text_or_null(turn.after);
  data["ended_at"] = turn.after.empty() ? json::value() : json::value(iso_time(turn.ended_at));
  return data;
}

json::array changes_json(const std::vector<FileChange>& changes) {
  json::array files;
  for (const FileChange& change : changes) files.push_back(to_json(change));
  return files;
}

json::array skipped_json(const std::vector<SkippedPath>& skipped) {
  json::array paths;
  for (const SkippedPath& path : skipped) paths.push_back(json::object{{"label", path.label}, {"cause", path.cause}});
  return paths;
}

void add_hunks(json::object& file, std::string_view patch) {
  Patch parsed = parse_patch(patch);
  parsed.files.resize(1);
  file["binary"] = parsed.files.front().binary;
  json::array& hunks = file["hunks"].emplace_array();
  for (const PatchHunk& hunk : parsed.files.front().hunks) {
    json::array& lines = hunks.emplace_back(json::object{{"header", hunk.header}}).as_object()["lines"].emplace_array();
    std::int64_t old_line = hunk.old_start;
    std::int64_t new_line = hunk.new_start;
    for (const std::string_view line : hunk.lines) {
      if (line.starts_with('\\')) {
        lines.back().as_object()["no_newline"] = true;
        continue;
      }
      json::object shown{{"kind", "same"}, {"text", line.substr(1)}};
      if (line.starts_with('+')) shown["kind"] = "added";
      if (line.starts_with('-')) shown["kind"] = "removed";
      if (!line.starts_with('+')) shown["old_line"] = old_line++;
      if (!line.starts_with('-')) shown["new_line"] = new_line++;
      lines.push_back(std::move(shown));
    }
  }
}

std::vector<fs::path> selected_paths(const Session& session, const std::vector<std::string>& typed) {
  const Scope& scope = session.scope();
  const Boundary boundary = session.boundary();
  std::vector<fs::path> paths;
  for (const std::string& text : typed) {
    if (text.empty()) throw Error(ErrorKind::usage, "a path is empty");
    std::size_t name = text.rfind('/');
    if (name == std::string::npos) name = text.find(':');
    name = name == std::string::npos ? 0 : name + 1;
    // A root's own path has a parent that lies outside the scope.
    const fs::path whole = normal_path(session.caller().absolute(text));
    if (const auto root = std::ranges::find(scope.roots, whole, &Root::path);
        root != scope.roots.end() && (text[0] == '/' || text[0] == '~')) {
      paths.push_back(root->path);
      continue;
    }
    const Location parent = boundary.locate(name > 0 ? text.substr(0, name) : ".", Intent::read);
    const fs::path path = normal_path(parent.path() / text.substr(name));
    if (!parent.notice().empty() || scope.owner(path) == nullptr) {
      throw Error(ErrorKind::not_found, text + " is in no root", fmt::format("The roots are: {}.", scope.names()));
    }
    paths.push_back(path);
  }
  return paths;
}

void require_known_paths(const Checkpoints& checkpoints, const std::vector<fs::path>& paths, const Checkpoint& one,
                         const Checkpoint& other) {
  for (const fs::path& path : paths) {
    const EntryKind first = checkpoints.version_in(one, path).kind;
    const EntryKind second = checkpoints.version_in(other, path).kind;
    if (first == EntryKind::absent && second == EntryKind::absent) {
      throw Error(ErrorKind::not_found, fmt::format("neither side has {}", printable(path.native())),
                  "Name it as root:path, or relative to the active project.");
    }
    if (is_out_of_sight(first, second)) {
      throw Error(ErrorKind::not_found, fmt::format("checkpoints do not cover {}", printable(path.native())),
                  "It is a rebuildable folder, or the checkpoint is from before they held ignored files.");
    }
  }
}

void relocate_history(Request& request, const fs::path& from, const fs::path& to) {
  // A directory that still stands keeps its own.
  if (directory_stands(from)) return;
  SessionHost& host = request.services().sessions.host();
  const std::unique_lock lock(host.turns.gate());
  host.checkpoints.relocate(from, to);
  host.turns.relocate(from, to);
}

void report_recoveries(Request& request, const Session& session) {
  for (const std::string& notice : session.host().checkpoints.take_recovery_notices()) request.notice(notice);
}

}  // namespace banyan
