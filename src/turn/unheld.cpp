#include "turn/unheld.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/shell.h"
#include "checkpoint/checkpoints.h"
#include "sandbox/backend.h"
#include "store/database.h"
#include "turn/turn_log.h"

namespace banyan {
namespace {

// Each is a mount, which every start pays for. Only files that lie directly in a root can be so many.
constexpr std::size_t most_protected_paths = 500;

}  // namespace

std::vector<fs::path> protected_paths(const SessionScope& session) {
  SessionHost& host = session.host();
  std::vector<fs::path> paths;
  for (const Root& root : session.scope().roots) {
    if (root.writable) std::ranges::move(host.checkpoints.unheld_in(root.path), std::back_inserter(paths));
  }
  if (paths.empty() || !session.record().sandboxed || !host.turns.checkpoints_enabled(session.id())) return {};
  for (const fs::path& lifted : host.database.values<fs::path>("SELECT path FROM unprotected_paths")) {
    std::erase_if(paths, [&](const fs::path& path) { return is_within(path, lifted); });
  }
  return paths;
}

void protect_unheld(SandboxPolicy& policy, const SessionScope& session) {
  std::vector<fs::path> paths = protected_paths(session);
  if (paths.size() > most_protected_paths) {
    throw Error(ErrorKind::refused,
                fmt::format("{} files are too large for checkpoints, and a sandbox can keep only {} read-only",
                            paths.size(), most_protected_paths),
                "Move them into a folder, or let sessions change them with `banyan checkpoint unprotect`.");
  }
  for (fs::path& path : paths) policy.grants.push_back({Grant::Kind::read, std::move(path)});
}

std::string protection_notice(const SessionScope& session) {
  const std::vector<fs::path> paths = protected_paths(session);
  if (paths.empty()) return {};
  if (sandbox_backend(session.sandbox_policy()).is_landlock()) {
    return "warning: Landlock cannot make what checkpoints do not cover read-only, so a change to it cannot be undone.";
  }
  const SessionRecord& record = session.record();
  std::string command = "banyan checkpoint unprotect";
  if (!record.workspace_name.empty()) command += " -w " + shell_word(record.workspace_name);
  if (!record.direction_id.empty()) command += " -d " + shell_word(record.direction_name);
  if (paths.size() == 1) command += ' ' + shell_word(session.scope().label(paths.front()));
  return fmt::format("What they do not cover is read-only in the sandbox. To let it be changed, without undo: `{}`",
                     command);
}

void set_protected(Database& database, const fs::path& path, bool is_protected) {
  if (is_protected) {
    database.execute(
        "DELETE FROM unprotected_paths WHERE instr(path || '/', ?1 || '/') = 1 OR instr(?1, path || '/') = 1", {path});
  } else {
    database.execute("INSERT OR IGNORE INTO unprotected_paths (path) VALUES (?)", {path});
  }
}

}  // namespace banyan
