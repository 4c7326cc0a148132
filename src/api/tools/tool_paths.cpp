#include "api/tools/tool_paths.h"

#include "governance/evidence.h"
#include "index/text/search.h"
#include "scope/mainlines.h"
#include "session/session.h"

namespace banyan {
namespace {

struct RootArgument {
  std::string root;
};
BOOST_DESCRIBE_STRUCT(RootArgument, (), (root));

}  // namespace

Boundary boundary_of(Request& request) { return request.boundary(); }

Boundary boundary_to_search(Request& request) {
  request.session()->exchange_git();
  return request.boundary();
}

Location locate_for(Request& request, std::string_view typed, Intent intent) {
  Location location = boundary_of(request).locate(typed, intent);
  if (!location.notice().empty()) request.preface(location.notice());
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

FileQuery requested_files(Request& request, std::string path, std::string glob) {
  const std::string fixed = glob.substr(0, glob.find_first_of("*?[{\\"));
  const auto separator = fixed.find_first_of(":/");
  if (path.empty() && (fixed.starts_with('/') || fixed.starts_with("~/"))) {
    path = fixed.substr(0, fixed.rfind('/') + 1);
    glob = "./" + glob.substr(path.size());
  } else if (path.empty() && separator != std::string::npos && separator > 0 && fixed[separator] == ':') {
    path = fixed.substr(0, separator + 1);
    glob = glob == path ? "**" : glob.substr(path.size());
  }
  FileQuery query;
  if (!path.empty()) query.within = locate_for(request, path, Intent::read);
  if (!glob.empty()) query.glob.emplace(glob);
  return query;
}

FileSet globbed_files(Request& request, const std::string& path, const std::string& pattern, Omissions& omissions) {
  if (pattern.empty()) throw Error(ErrorKind::usage, "pattern is empty", "Use ** for all files.");
  return list_files(request.services().tables, boundary_to_search(request), requested_files(request, path, pattern),
                    omissions, request.stop());
}

TextPattern checked_pattern(TextPattern pattern) {
  if (pattern.text.empty()) throw Error(ErrorKind::usage, "pattern is empty", "Use ^ for all lines.");
  return pattern;
}

}  // namespace banyan
