#pragma once

#include "api/request.h"
#include "index/text/text_pattern.h"
#include "index/walk.h"
#include "scope/location.h"

namespace banyan {

Boundary boundary_of(Request& request);

/// For a search, which reads git's index, and so must first get what has just been staged in a sandbox.
Boundary boundary_to_search(Request& request);

/// Locates a path that a tool was given, and passes on any notice about how it was understood.
Location locate_for(Request& request, std::string_view typed, Intent intent);

/// The root that the argument `root` names; null without it.
const Root* root_argument_of(Request& request);

/// A person means a relative path from where they stand, if there is such a file. Takes `path:LINES` too.
std::string from_launch_directory(Request& request, const std::string& reference);

/// Without a path, the glob may begin with one, as in `web:src/**`.
FileQuery requested_files(Request& request, std::string path, std::string glob);

/// These two throw if the pattern is empty.
FileSet globbed_files(Request& request, const std::string& path, const std::string& pattern, Omissions& omissions);
TextPattern checked_pattern(TextPattern pattern);

}  // namespace banyan
