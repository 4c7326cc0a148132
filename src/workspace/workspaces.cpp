#include "workspace/workspaces.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/mapped.h"
#include "base/shell.h"
#include "base/spelling.h"
#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

std::string names_of(const std::vector<Workspace>& workspaces) {
  std::vector<std::string> names;
  std::ranges::transform(workspaces, std::back_inserter(names), &Workspace::name);
  return join(names, ", ");
}

Columns workspace_columns(Workspace& workspace) {
  return {{"id", workspace.id},
          {"name", workspace.name},
          {"primary_project", workspace.primary_id},
          {"created_at", workspace.created_at}};
}

Columns project_columns(Project& root) {
  return {{"id", root.id},
          {"name", root.name},
          {"path", root.path},
          {"spelling", root.spelling},
          {"writable", root.writable},
          {"display_name", root.display_name}};
}

Columns context_root_columns(ContextRoot& root) {
  return {{"id", root.id},
          {"name", root.name},
          {"path", root.path},
          {"spelling", root.spelling},
          {"writable", root.writable},
          {"role", root.role},
          {"parent", root.parent_id}};
}

}  // namespace

std::vector<Workspace> Workspaces::load(const std::string& condition, const std::string& value) const {
  std::vector<Workspace> workspaces;
  database_.transaction([&] {
    workspaces = database_.select(workspace_columns, "workspaces WHERE " + condition + " ORDER BY name", {value});
    for (Workspace& workspace : workspaces) {
      workspace.projects = database_.list("projects", {"workspace", workspace.id}, project_columns);
      workspace.context_roots = database_.list("context_roots", {"workspace", workspace.id}, context_root_columns);
    }
  });
  return workspaces;
}

std::vector<Workspace> Workspaces::list() const { return load("id != ?", ""); }
std::optional<Workspace> Workspaces::with_id(const std::string& id) const { return first_of(load("id = ?", id)); }

std::optional<Workspace> Workspaces::find(const std::string& name) const {
  // The page gives ids, so that its addresses outlive a renaming.
  auto found = first_of(load("name = ?", name));
  return found ? found : with_id(name);
}

Workspace Workspaces::named(const std::string& name) const {
  if (auto workspace = find(name)) return std::move(*workspace);
  if (name.ends_with(".code-workspace")) {
    throw Error(ErrorKind::not_found, fmt::format("this command needs a saved workspace, and {} is not one", name),
                "Save the file's with `banyan workspace create NAME --from FILE`.");
  }
  const auto all = list();
  throw Error(ErrorKind::not_found, "no workspace is named " + name,
              all.empty() ? "Create one with `banyan workspace create NAME DIR...`."
                          : fmt::format("{}The workspaces are: {}.", did_you_mean(name, mapped(all, &Workspace::name)),
                                        names_of(all)));
}

std::optional<Workspace> Workspaces::holding(const fs::path& path) const {
  auto holders = list();
  std::erase_if(holders, [&](const Workspace& workspace) { return workspace.project_holding(path) == nullptr; });
  if (holders.size() > 1) {
    throw Error(ErrorKind::refused, fmt::format("{} is in several workspaces: {}", path.string(), names_of(holders)),
                "Choose one with `-w NAME`, or this directory alone with `-w .`.");
  }
  if (holders.empty())
    return with_id(database_.value("SELECT workspace FROM workspace_folders WHERE path = ?", {path}));
  return first_of(std::move(holders));
}

void Workspaces::adopt_folder(const std::string& id, const fs::path& folder) {
  database_.execute("INSERT OR REPLACE INTO workspace_folders VALUES (?, ?)", {folder, id});
}

std::string Workspaces::hint_at_those_beneath(const fs::path& path) const {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> options;
  for (const Workspace& workspace : list()) {
    if (std::ranges::none_of(workspace.projects, [&](const Project& each) { return is_within(each.path, path); }))
      continue;
    options.push_back(fmt::format("`-w {}`", shell_word(workspace.name)));
  }
  if (options.empty()) return {};
  return fmt::format("For a workspace whose projects lie in this directory, add {}{}.",
                     options.size() > 1 ? "one of " : "", join_some(options, most_named));
}

void Workspaces::remove(const std::string& id) { database_.execute("DELETE FROM workspaces WHERE id = ?", {id}); }

std::string Workspaces::project_id(const fs::path& path) {
  std::string id;
  database_.transaction([&] {
    id = known_project_id(path);
    if (!id.empty()) return;
    id = new_id('p');
    database_.write("INSERT INTO project_ids", {{"path", path}, {"id", id}});
  });
  return id;
}

std::string Workspaces::known_project_id(const fs::path& path) const {
  return database_.value("SELECT id FROM project_ids WHERE path = ?", {path});
}

fs::path Workspaces::place_of(const std::string& project_id) const {
  return database_.value("SELECT path FROM projects WHERE id = ?1 UNION ALL SELECT path FROM project_ids WHERE id = ?1",
                         {project_id});
}

void Workspaces::follow_relocation(const Project& project, const fs::path& old_path) {
  database_.execute("DELETE FROM project_ids WHERE path = ?1 AND NOT EXISTS (SELECT 1 FROM projects WHERE path = ?1)",
                    {old_path});
  database_.write("REPLACE INTO project_ids", {{"path", project.path}, {"id", project.id}});
}

void Workspaces::require_free_name(const Workspace& workspace) const {
  if (const auto other = find(workspace.name); other && other->id != workspace.id) {
    throw Error(ErrorKind::refused, fmt::format("a workspace named {} already exists", workspace.name),
                "Choose another name, or add to that one with `banyan project add`.");
  }
}

void Workspaces::prepare(Workspace& workspace) {
  workspace.check();
  require_free_name(workspace);
  const auto identify = [&](SavedRoot& root) {
    if (!root.id.empty()) return;
    const std::string known = project_id(root.path);
    // The directory's id is in use here when its project was relocated and the old place is now added.
    root.id = workspace.root_with_id(known) == nullptr ? known : new_id('p');
  };
  std::ranges::for_each(workspace.projects, identify);
  std::ranges::for_each(workspace.context_roots, identify);
  if (workspace.project_with_id(workspace.primary_id) == nullptr) workspace.primary_id = workspace.projects.front().id;
}

void Workspaces::save(const Workspace& workspace) {
  database_.transaction([&] {
    require_free_name(workspace);
    const Workspace before = with_id(workspace.id).value_or(Workspace());
    database_.write("INSERT INTO workspaces", workspace_columns, workspace, {},
                    "ON CONFLICT (id) DO UPDATE SET name = :name, primary_project = :primary_project");
    database_.set_list("projects", {"workspace", workspace.id}, project_columns, workspace.projects);
    database_.set_list("context_roots", {"workspace", workspace.id}, context_root_columns, workspace.context_roots);
    for (const Project& project : workspace.projects) {
      const Project* old = before.project_with_id(project.id);
      if (old != nullptr && old->path != project.path) follow_relocation(project, old->path);
    }
  });
}

}  // namespace banyan
