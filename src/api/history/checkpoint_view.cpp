#include "api/history/checkpoint_view.h"

#include <fmt/format.h>

#include "base/text.h"
#include "checkpoint/stored_tree.h"
#include "scope/location.h"
#include "session/session.h"
#include "session/sessions.h"
#include "workspace/workspace.h"

namespace banyan {

ShownTurn json_view(const TurnRecord& turn) {
  ShownTurn shown{turn};
  for (const Root& root : turn.session.scope.roots) {
    if (turn.changed.contains(root.path)) shown.changed.emplace_back(root.name, turn.changed.at(root.path));
    if (turn.changed_git.contains(root.path)) shown.changed_git.push_back(root.name);
  }
  return shown;
}

std::vector<fs::path> selected_paths(const SessionScope& session, const std::vector<std::string>& typed) {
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
  const auto lock = host.turns.gate().lock({from, to});
  host.checkpoints.relocate(from, to);
  host.turns.relocate(from, to);
}

std::shared_ptr<Session> history_session(Request& request) {
  auto session = request.named_session();
  if (!session) session = request.session();
  report_recoveries(request, *session);
  return session;
}

void report_recoveries(Request& request, const SessionScope& session) {
  for (const std::string& notice : session.host().checkpoints.take_recovery_notices()) request.notice(notice);
}

}  // namespace banyan
