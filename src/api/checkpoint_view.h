#pragma once

#include "api/request.h"
#include "checkpoint/checkpoints.h"

namespace banyan {

struct TurnRecord;

json::object checkpoint_json(const Checkpoint& checkpoint);
json::object turn_json(const TurnRecord& turn);
json::array changes_json(const std::vector<FileChange>& changes);
json::array skipped_json(const std::vector<SkippedPath>& skipped);

/// Adds `binary` and `hunks` to a file's object, from its part of a patch.
void add_hunks(json::object& file, std::string_view patch);

/// The canonical paths that a person typed. They need not exist, and a final link is the thing itself.
std::vector<fs::path> selected_paths(const Session& session, const std::vector<std::string>& typed);

/// Throws for a path that neither side holds, since "no file differs" would hide a typing mistake or an ignored file.
void require_known_paths(const Checkpoints& checkpoints, const std::vector<fs::path>& paths, const Checkpoint& one,
                         const Checkpoint& other);

/// Lets checkpoints and turns follow a project whose directory has moved.
void relocate_history(Request& request, const fs::path& from, const fs::path& to);

/// Passes on what became of restores that a crash interrupted.
void report_recoveries(Request& request, const Session& session);

}  // namespace banyan
