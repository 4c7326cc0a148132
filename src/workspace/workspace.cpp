#include "workspace/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/mapped.h"
#include "base/spelling.h"
#include "base/text.h"
#include "os/file_ban.h"
#include "workspace/names.h"

namespace banyan {
namespace {

void check_context_root(const ContextRoot& root, const std::vector<ContextRoot>& all) {
  const ContextRoot* above = &root;
  for (std::size_t steps = 0; !above->parent_id.empty(); ++steps) {
    const auto parent = std::ranges::find(all, above->parent_id, &ContextRoot::id);
    if (parent == all.end()) return;
    if (steps == all.size()) {
      throw Error(ErrorKind::refused, fmt::format("{} would lie beneath itself, in a cycle", above->name),
                  "Nothing was changed. Choose another parent.");
    }
    above = &*parent;
  }
}

}  // namespace

Project& Workspace::project(std::string_view project_name) {
  const auto found = std::ranges::find(projects, project_name, &Project::name);
  if (found != projects.end()) return *found;
  if (std::ranges::count(context_roots, project_name, &ContextRoot::name) > 0) {
    throw Error(ErrorKind::refused, fmt::format("{} is a context root of {}, not a project", project_name, name),
                "`banyan context add` changes it, and `banyan context remove` takes it out.");
  }
  std::vector<std::string> names;
  std::ranges::transform(projects, std::back_inserter(names), &Project::name);
  throw Error(ErrorKind::not_found, fmt::format("{} has no project named {}", name, project_name),
              fmt::format("Its projects are: {}.", join(names, ", ")));
}

const Project* Workspace::project_with_id(std::string_view project_id) const {
  const auto found = std::ranges::find(projects, project_id, &Project::id);
  return found != projects.end() ? &*found : nullptr;
}

const Project* Workspace::project_holding(const fs::path& path) const { return innermost_around(projects, path); }

std::vector<const SavedRoot*> Workspace::roots() const {
  std::vector<const SavedRoot*> all = mapped(projects, [&](const SavedRoot& each) { return &each; });
  for (const SavedRoot& each : context_roots) all.push_back(&each);
  return all;
}

const SavedRoot& Workspace::root_named(std::string_view root_name) const {
  for (const SavedRoot* each : roots()) {
    if (each->name == root_name) return *each;
  }
  const auto names = root_names();
  throw Error(ErrorKind::not_found, fmt::format("{} has no root named {}", name, root_name),
              fmt::format("{}Its roots are: {}.", did_you_mean(root_name, {names.begin(), names.end()}),
                          fmt::join(names, ", ")));
}

const SavedRoot* Workspace::root_with_id(std::string_view root_id) const {
  for (const SavedRoot* each : roots()) {
    if (each->id == root_id && !root_id.empty()) return each;
  }
  return nullptr;
}

std::set<std::string> Workspace::root_names() const {
  std::set<std::string> names;
  for (const SavedRoot* each : roots()) names.insert(each->name);
  return names;
}

ContextRoot& Workspace::mount(const fs::path& spelling, ContextRole role) {
  const fs::path path = root_directory(spelling);
  auto root = std::ranges::find(context_roots, path, &ContextRoot::path);
  if (root == context_roots.end()) {
    const SavedRoot saved{"", unique_names({spelling}, root_names()).front(), path, spelling, false};
    root = context_roots.insert(root, {saved});
  }
  root->role = role;
  return *root;
}

void Workspace::remove(std::string_view root_id) {
  const auto is_it = [id = std::string(root_id)](const SavedRoot& each) { return each.id == id; };
  const auto leaving = std::ranges::find_if(context_roots, is_it);
  const std::string heir = leaving != context_roots.end() ? leaving->parent_id : "";
  for (ContextRoot& child : context_roots) {
    if (child.parent_id == root_id) child.parent_id = heir;
  }
  std::erase_if(projects, is_it);
  std::erase_if(context_roots, is_it);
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
  if (context_roots.size() > context_root_limit) {
    throw Error(ErrorKind::refused, fmt::format("a workspace holds at most {} context roots", context_root_limit),
                "Nothing was changed. Mount a folder that holds several instead.");
  }
  std::set<std::string> names;
  std::map<fs::path, std::string> directories;
  for (const SavedRoot* each : roots()) {
    check_name(each->name, "root");
    if (const auto [first, added] = directories.emplace(each->path, each->name); !added) {
      throw Error(ErrorKind::refused, fmt::format("{} would be in {} twice", each->path.string(), name),
                  fmt::format("Nothing was changed. That directory is the root {}.", first->second));
    }
    if (!names.insert(each->name).second) {
      throw Error(ErrorKind::refused, fmt::format("{} already has a root named {}", name, each->name),
                  "Nothing was changed. Choose another name.");
    }
  }
  for (const ContextRoot& root : context_roots) check_context_root(root, context_roots);
}

fs::path root_directory(const fs::path& spelling) {
  FileBan::check(spelling.native());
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
  FileBan::check(path.native());
  std::error_code error;
  return fs::canonical(path, error) == path && fs::is_directory(path, error);
}

}  // namespace banyan
