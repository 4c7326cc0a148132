#include "direction/removed_directions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "store/database.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

Columns removed_direction_columns(RemovedDirection& removed) {
  return {{"id", removed.id},
          {"workspace", removed.workspace_id},
          {"name", removed.name},
          {"goal", removed.goal},
          {"removed_at", removed.removed_at}};
}

Columns kept_work_columns(KeptWork& kept) {
  return {{"name", kept.name}, {"base_branch", kept.base_branch}, {"ref", kept.ref},
          {"head", kept.head}, {"refs", kept.refs, '\n'},         {"kept_in", kept.kept_in}};
}

}  // namespace

bool RemovedDirection::has_unmerged_work() const {
  return std::ranges::any_of(kept, [](const KeptWork& work) { return !work.ref.empty(); });
}

void RemovedDirections::record(const RemovedDirection& removed) {
  // The removal's own write, which follows, syncs this one too.
  database_.unsynced_transaction([&] {
    database_.write("REPLACE INTO removed_directions", removed_direction_columns, removed);
    database_.set_list("kept_work", {"direction", removed.id}, kept_work_columns, removed.kept);
  });
}

std::vector<RemovedDirection> RemovedDirections::of_workspace(const std::string& workspace_id) const {
  auto all = database_.select(removed_direction_columns, R"sql(
      removed_directions r WHERE workspace = ? AND id NOT IN (SELECT id FROM directions)
        AND (id IN (SELECT direction FROM kept_work) OR EXISTS (
          SELECT 1 FROM sessions s WHERE s.workspace = r.workspace AND s.direction_name = r.name AND s.direction = r.id))
      ORDER BY removed_at DESC)sql",
                              {workspace_id});
  for (RemovedDirection& removed : all)
    removed.kept = database_.list("kept_work", {"direction", removed.id}, kept_work_columns);
  return all;
}

RemovedDirection RemovedDirections::to_reopen(const Workspace& workspace, const std::string& id_or_name) const {
  for (RemovedDirection& removed : of_workspace(workspace.id)) {
    if ((removed.id == id_or_name || removed.name == id_or_name) && removed.has_unmerged_work())
      return std::move(removed);
  }
  throw Error(ErrorKind::not_found, fmt::format("no unmerged work of {} was kept", printable(id_or_name)),
              "`banyan direction removed` shows what was.");
}

}  // namespace banyan
