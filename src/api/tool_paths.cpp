#include "api/tool_paths.h"

namespace banyan {

Boundary boundary_of(Request& request) { return {request.scope(), request.services().directories, request.caller()}; }

Location locate_for(Request& request, std::string_view typed, Intent intent) {
  Location location = boundary_of(request).locate(typed, intent);
  if (!location.notice().empty()) request.notice(location.notice());
  return location;
}

}  // namespace banyan
