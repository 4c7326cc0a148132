#pragma once

#include <functional>
#include <optional>

#include "os/directories.h"
#include "workspace/workspaces.h"

namespace banyan {

class Database;

/// Makes a change to the saved workspaces, and brings the managed note up to date in each project that it concerns.
/// If a note's markers do not pair up, nothing changes.
void change_with_notes(Database& database, const Directories& directories, const Caller& caller,
                       const std::function<void(const std::string&)>& warn, const std::function<void()>& change,
                       const std::string& refresh_workspace_id = {});

}  // namespace banyan
