#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workspace/workspace.h"

// The managed note: a block between two marker lines in CLAUDE.md and AGENTS.md.
//
//   <!-- banyan:context start v1 gap=1 created -->
//   <!-- banyan:context end -->
//
// `gap` counts the line ends that were put before the block, and `created` says that the file was made for it.
// They are in the marker and not in the store, so that any copy of the file, on any machine, can be restored.
namespace banyan {

/// What the note says in the project at `primary`, for the workspaces whose primary project that is.
/// Empty if they have no context root.
std::string note_body(const fs::path& primary, const std::vector<Workspace>& workspaces);

/// The body of the note in a file, with plain line ends; empty if it has none. Throws if the markers do not pair up.
std::string body_of_note(std::string_view content);

/// The content of a file (none: there is no file) with the note set to `body`, or taken out if that is empty.
/// Throws if the markers do not pair up.
std::optional<std::string> with_note(const std::optional<std::string>& content, const std::string& body,
                                     const std::string& file_name);

}  // namespace banyan
