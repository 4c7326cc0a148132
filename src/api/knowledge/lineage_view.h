#pragma once

#include "api/request.h"
#include "governance/file_origins.h"
#include "governance/lineage.h"
#include "scope/location.h"

namespace banyan {

/// Traces a file of a root, which may be gone.
FileOrigins origins_at(Request& request, const Location& file);

/// The conversation, task, decision and commits behind one change. With `discreet`, the words of a session in another
/// workspace are withheld, since they may tell of projects outside this scope.
Reply traced_change_reply(Request& request, const TracedChange& traced, bool discreet);

/// As in "proposal api/add-field".
std::string describe_link(Request& request, const LineageLink& link);
json::object lineage_link_json(Request& request, const LineageLink& link);

std::string describe_commit(const TracedCommit& commit);

}  // namespace banyan
