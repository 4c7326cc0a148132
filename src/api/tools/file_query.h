#pragma once

#include "api/request.h"
#include "index/text_pattern.h"
#include "index/walk.h"

namespace banyan {

/// From the argument `path` and a glob. Without a path, the glob may begin with one, as in `web:src/**`.
FileQuery requested_files(Request& request, std::string_view glob_argument);

/// From the arguments `pattern`, `ignore_case` and `fixed`. Throws if it is empty.
TextPattern requested_pattern(Request& request);

}  // namespace banyan
