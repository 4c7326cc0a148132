#pragma once

#include "git/git.h"

namespace banyan {

/// The same git for Banyan's own bookkeeping. It runs no hook, whether that is a file or is set by `hook.NAME.command`,
/// no file system monitor and no maintenance. Nor do the gits that it starts, as in submodules.
Git without_hooks(const Git& git);

/// Marks a checkout that writes no file through a filter, and so needs no network.
inline constexpr std::string_view unfiltered_setting = "banyan.unfiltered=true";

}  // namespace banyan
