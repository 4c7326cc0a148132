#include "session/narrowing.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"

namespace banyan {

SessionRecord same_scope_record(const SessionRecord& wider) {
  SessionRecord record = wider;
  record.id = new_id('s');
  record.kind = SessionKind::chat;
  record.forked_from.clear();
  record.created_at = now();
  return record;
}

SessionRecord narrowed_record(const SessionRecord& wider, std::string_view writable_project) {
  SessionRecord record = same_scope_record(wider);
  record.sandboxed = record.narrowed = true;
  Scope& scope = record.scope;
  scope.boundary.clear();
  for (Root& root : scope.roots) root.writable = false;
  if (writable_project.empty()) return record;

  const Root& project = wider.scope.root(writable_project);
  if (!project.writable) {
    throw Error(ErrorKind::refused, fmt::format("{} is read-only in session {}", project.name, wider.id),
                "A narrower session can write only what that one can.");
  }
  scope.primary_index = scope.active_index = static_cast<std::size_t>(&project - wider.scope.roots.data());
  scope.roots[scope.primary_index].writable = true;
  return record;
}

SessionRecord narrowed_like(const SessionRecord& fork, const SessionRecord& earlier) {
  const Root& owner = earlier.scope.primary();
  if (!owner.writable) return narrowed_record(fork, {});
  const auto same = std::ranges::find(fork.scope.roots, owner.project_id, &Root::project_id);
  if (same == fork.scope.roots.end()) {
    throw Error(ErrorKind::refused,
                fmt::format("session {} writes only {}, which is not in the new scope", earlier.id, owner.name),
                "Start another chat.");
  }
  return narrowed_record(fork, same->name);
}

}  // namespace banyan
