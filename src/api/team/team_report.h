#pragma once

#include "api/request.h"

namespace banyan {

/// Adds a direction's ledgers, its orchestrator, its members and what waits for the user to what is shown of it.
void add_team_report(Request& request, const Workspace& workspace, const std::string& name, Reply& reply);

}  // namespace banyan
