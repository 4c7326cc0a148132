#include "api/tools/file_query.h"

#include "api/tools/tool_paths.h"
#include "index/search.h"

namespace banyan {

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
  return list_files(request.services().tables, boundary_of(request), requested_files(request, path, pattern), omissions,
                    request.stop());
}

TextPattern checked_pattern(TextPattern pattern) {
  if (pattern.text.empty()) throw Error(ErrorKind::usage, "pattern is empty", "Use ^ for all lines.");
  return pattern;
}

}  // namespace banyan
