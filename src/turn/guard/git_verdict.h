#pragma once

#include "turn/guard/control.h"

// What may stay of a turn's change to one of git's controls.
namespace banyan {

/// `before` with the harmless part of the change, or `after` itself if that is all of it.
ControlVersion harmless_config(const fs::path& file, const ControlVersion& before, const ControlVersion& after);

/// The config `present` with the settings that `to` has in place of those of `from`. Its comments stay.
std::string with_config_changes(std::string_view present, std::string_view from, std::string_view to);

/// Whether a `.git` file or a `commondir` is as git makes it for a worktree or a submodule, and leads to a git
/// directory whose controls are among those `found`.
bool is_ordinary_pointer(const fs::path& file, const ControlVersion& before, const ControlVersion& after,
                         const Controls& found);

/// Git LFS writes its hooks whenever it finds them missing.
bool is_lfs_hook(std::string_view text);

}  // namespace banyan
