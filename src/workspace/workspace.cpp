#include "workspace/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "workspace/names.h"

namespace banyan {

Project& Workspace::project(std::string_view project_name) {
  const auto found = std::ranges::find(projects, project_name, &Project::name);
  if (found != projects.end()) return *found;
  std::vector<std::string> names;
  std::ranges::transform(projects, std::back_inserter(names), &Project::name);
  throw Error(ErrorKind::not_found, fmt::format("{} has no project named {}", name, project_name),
              fmt::format("Its projects are: {}.", join(names, ", ")));
}

const Project* Workspace::project_with_id(std::string_view project_id) const {
  const auto found = std::ranges::find(projects, project_id, &Project::id);
  return found != projects.end() ? &*found : nullptr;
}

const Project* Workspace::project_holding(const fs::path& path) const {
  const Project* innermost = nullptr;
  for (const Project& each : projects) {
    if (is_within(path, each.path) && (innermost == nullptr || is_within(each.path, innermost->path)))
      innermost = &each;
  }
  return innermost;
}

std::set<std::string> Workspace::root_names() const {
  std::set<std::string> names;
  for (const Project& each : projects) names.insert(each.name);
  return names;
}

void Workspace::check() const {
  check_name(name, "workspace");
  if (projects.empty()) {
    throw Error(ErrorKind::refused, "a workspace needs at least one project",
                fmt::format("To get rid of it, run `banyan workspace delete {}`.", name));
  }
  if (projects.size() > project_limit) {
    throw Error(ErrorKind::refused,
                fmt::format("a workspace holds at most {} projects, and {} would have {}", project_limit, name,
                            projects.size()),
                "Nothing was changed. Leave one out, or use a folder that holds several as one project.");
  }
  std::set<std::string> names;
  std::map<fs::path, std::string> directories;
  for (const Project& each : projects) {
    check_name(each.name, "project");
    if (const auto [first, added] = directories.emplace(each.path, each.name); !added) {
      throw Error(ErrorKind::refused, fmt::format("{} would be in {} twice", each.path.string(), name),
                  fmt::format("Nothing was changed. That directory is the project {}.", first->second));
    }
    if (!names.insert(each.name).second) {
      throw Error(ErrorKind::refused, fmt::format("{} already has a root named {}", name, each.name),
                  "Nothing was changed. Choose another name.");
    }
  }
}

fs::path root_directory(const fs::path& spelling) {
  std::error_code error;
  fs::path path = fs::canonical(spelling, error);
  if (error) throw Error(ErrorKind::not_found, fmt::format("cannot use {}: {}", spelling.string(), error.message()));
  if (!fs::is_directory(path, error)) throw Error(ErrorKind::refused, spelling.string() + " is not a directory");
  if (!path.has_relative_path()) {
    throw Error(ErrorKind::refused, "/ cannot be a root",
                "Start in a project's directory, or name a workspace or a directory with --workspace.");
  }
  return path;
}

bool directory_stands(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error) == path && fs::is_directory(path, error);
}

}  // namespace banyan
