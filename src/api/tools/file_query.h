#pragma once

#include "api/request.h"
#include "index/text_pattern.h"
#include "index/walk.h"

namespace banyan {

/// Without a path, the glob may begin with one, as in `web:src/**`.
FileQuery requested_files(Request& request, std::string path, std::string glob);

/// These two throw if the pattern is empty.
FileSet globbed_files(Request& request, const std::string& path, const std::string& pattern, Omissions& omissions);
TextPattern checked_pattern(TextPattern pattern);

}  // namespace banyan
