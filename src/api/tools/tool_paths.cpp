#include "api/tools/tool_paths.h"

#include "governance/evidence.h"
#include "scope/mainlines.h"

namespace banyan {
namespace {

struct RootArgument {
  std::string root;
};
BOOST_DESCRIBE_STRUCT(RootArgument, (), (root));

}  // namespace

Boundary boundary_of(Request& request) { return {request.scope(), request.services().directories, request.caller()}; }

Location locate_for(Request& request, std::string_view typed, Intent intent) {
  Location location = boundary_of(request).locate(typed, intent);
  if (!location.notice().empty()) request.notice(location.notice());
  return location;
}

const Root* root_argument_of(Request& request) {
  std::string name = request.arguments<RootArgument>().root;
  if (name.ends_with(':')) name.pop_back();
  return name.empty() ? nullptr : &request.scope().root(name);
}

std::string from_launch_directory(Request& request, const std::string& reference) {
  const fs::path& here = request.caller().cwd;
  const fs::path path = parse_line_reference(reference).path;
  std::error_code error;
  const bool meant = path.is_relative() && is_in_reach(request.scope(), here) && fs::exists(here / path, error);
  return meant ? (here / reference).string() : reference;
}

}  // namespace banyan
