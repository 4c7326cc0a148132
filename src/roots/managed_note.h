#pragma once

#include <functional>
#include <optional>

#include "os/directories.h"
#include "workspace/workspaces.h"

namespace banyan {

class Database;
struct Direction;

/// Gives a new direction's copies of the projects the notes that the mainline has.
void write_direction_note(Database& database, const Direction& direction, const Directories& directories,
                          const Caller& caller, const std::function<void(const std::string&)>& warn);

/// Makes a change to the saved workspaces, and brings the managed note up to date in each project that it concerns,
/// and in the directions' copies of those. If a note's markers do not pair up, nothing changes.
void change_with_notes(Database& database, const Directories& directories, const Caller& caller,
                       const std::function<void(const std::string&)>& warn, const std::function<void()>& change,
                       const std::string& refresh_workspace_id = {});

}  // namespace banyan
