#include "api/tools/git_target.h"

#include <fmt/format.h>

#include "api/tools/tool_paths.h"
#include "base/text.h"

namespace banyan {
namespace {

Location locate_strictly(Request& request, const std::string& typed, Intent intent) {
  if (intent == Intent::read) return locate_for(request, typed, intent);
  Location location = boundary_of(request).locate(typed, Intent::read);
  if (!location.notice().empty()) request.scope().root(typed.substr(0, typed.find(':')));  // throws
  return location;
}

/// The link that the path names, if it names one in a root.
std::optional<fs::path> link_named_by(const Boundary& boundary, const std::string& typed) {
  const std::size_t last = typed.find('/') != std::string::npos ? typed.rfind('/') : typed.find(':');
  const std::string name = typed.substr(last + 1);
  try {
    const Location parent = boundary.locate(typed.substr(0, last + 1), Intent::read);
    if (name.empty() || !parent.notice().empty() || boundary.scope().owner(parent.path()) == nullptr) return {};
    if (try_read_link(parent.open_directory(), name)) return parent.path() / name;
  } catch (const Error&) {
    return {};  // Locating the whole path says what is wrong, if anything is.
  }
  return {};
}

}  // namespace

fs::path directory_argument(Request& request, std::string typed, Intent intent) {
  const Scope& scope = request.scope();
  if (typed.empty()) return scope.active().path;
  if (const Root* named = scope.find(typed)) return named->path;
  const bool is_bare_name = typed.find_first_of(":/") == std::string::npos;
  if (is_bare_name && !boundary_of(request).locate(typed, Intent::read).status()) typed += ':';
  const Location location = locate_strictly(request, typed, intent);
  location.open_directory();
  if (scope.owner(location.path()) == nullptr) {
    throw Error(ErrorKind::refused, fmt::format("{} is in no root, and this tool follows the roots only", typed),
                fmt::format("The roots are: {}.", scope.names()));
  }
  return location.path();
}

fs::path path_for_git(Request& request, const fs::path& directory, const std::string& typed, Intent intent) {
  const std::size_t first = typed.find_first_of(":/");
  const bool is_placed = typed == "~" || typed.starts_with("~/") || typed.starts_with('/') ||
                         (first != std::string::npos && first > 0 && typed[first] == ':');
  const std::string full = is_placed ? typed : (directory / typed).string();
  if (auto link = link_named_by(boundary_of(request), full)) return std::move(*link);
  return locate_strictly(request, full, intent).path();
}

std::vector<std::string> GitTarget::pathspec() const {
  if (path == "." && repository.directory == repository.work_tree) return {};
  return {path};
}

GitTarget git_target_at(const Scope& scope, const fs::path& path) {
  std::error_code missing;
  ScopedRepository repository = repository_holding(scope, fs::is_symlink(path, missing) ? path.parent_path() : path);
  std::string relative = path.lexically_relative(repository.directory);
  return {std::move(repository), std::move(relative)};
}

GitTarget git_target(Request& request, const std::string& root, const std::string& path) {
  const fs::path directory = directory_argument(request, root, Intent::read);
  return git_target_at(request.scope(),
                       path.empty() ? directory : path_for_git(request, directory, path, Intent::read));
}

std::vector<ScopedRepository> repositories_beneath(Request& request, const GitTarget& target) {
  const fs::path folder = normal_path(target.repository.directory / target.path);
  auto found = repositories_in(request.services().tables, boundary_of(request));
  std::erase_if(found, [&](const auto& each) { return each.is_plain() || !is_within(each.directory, folder); });
  return found;
}

void require_repository(Request& request, const GitTarget& target) {
  const ScopedRepository& folder = target.repository;
  if (!folder.is_plain()) return;
  std::vector<std::string> names;
  for (const auto& nested : repositories_beneath(request, {folder, "."})) names.push_back(nested.name());
  throw Error(ErrorKind::refused,
              fmt::format("{} is a plain folder, not a git repository{}", folder.root,
                          folder.note.empty() ? "" : ": " + folder.note),
              names.empty() ? fmt::format("The roots are: {}.", request.scope().names())
                            : fmt::format("Give a repository in it as root: {}.", join(names, ", ")));
}

}  // namespace banyan
