#pragma once

#include "api/request.h"
#include "scope/location.h"

namespace banyan {

Boundary boundary_of(Request& request);

/// Locates a path that a tool was given, and passes on any notice about how it was understood.
Location locate_for(Request& request, std::string_view typed, Intent intent);

}  // namespace banyan
