#pragma once

#include "sandbox/tools/tool_files.h"

namespace banyan {

/// Shows the user's git config without its credentials, and the files that it includes or names, and the ignore files
/// that the repositories at the roots and at `cwd` name.
///
/// A config that the session can write could name a private key. So of what such a one names, the sandbox gets only an
/// ignore file that can be told to be one, and the harmless settings of an include. It warns of the rest.
void add_git_settings(const ToolFiles& files, const fs::path& cwd);

/// Whether it is one of ignore rules or attributes, and holds no credential: by its name, or else by having only
/// patterns, one of which is like `*.log`, `.idea` or `build/`.
bool is_file_of_rules(const fs::path& real);

}  // namespace banyan
