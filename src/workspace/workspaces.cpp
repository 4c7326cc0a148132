#include "workspace/workspaces.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/shell.h"
#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

std::string names_of(const std::vector<Workspace>& workspaces) {
  std::vector<std::string> names;
  std::ranges::transform(workspaces, std::back_inserter(names), &Workspace::name);
  return join(names, ", ");
}

SavedRoot saved_root_in(const Row& row) {
  return {row.text(0), row.text(1), row.text(2), row.text(3), row.integer(4) != 0};
}

std::optional<Workspace> first_of(std::vector<Workspace> workspaces) {
  return workspaces.empty() ? std::nullopt : std::optional(std::move(workspaces.front()));
}

}  // namespace

std::vector<Workspace> Workspaces::load(const std::string& condition, const std::string& value) const {
  std::vector<Workspace> workspaces;
  database_.transaction([&] {
    const std::string select = "SELECT id, name, primary_project, created_at FROM workspaces WHERE ";
    for (const Row& row : database_.query(select + condition + " ORDER BY name", {value})) {
      Workspace& workspace = workspaces.emplace_back(
          Workspace{.id = row.text(0), .name = row.text(1), .primary_id = row.text(2), .created_at = row.integer(3)});
      const std::string from = " WHERE workspace = ? ORDER BY position";
      for (const Row& root : database_.query(
               "SELECT id, name, path, spelling, writable, display_name FROM projects" + from, {workspace.id})) {
        workspace.projects.push_back({saved_root_in(root), root.text(5)});
      }
      for (const Row& root : database_.query(
               "SELECT id, name, path, spelling, writable, role, parent FROM context_roots" + from, {workspace.id})) {
        workspace.context_roots.push_back(
            {saved_root_in(root), enum_named<ContextRole>(root.text(5)).value(), root.text(6)});
      }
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
                          : fmt::format("The workspaces are: {}.", names_of(all)));
}

std::optional<Workspace> Workspaces::holding(const fs::path& path) const {
  auto holders = list();
  std::erase_if(holders, [&](const Workspace& workspace) { return workspace.project_holding(path) == nullptr; });
  if (holders.size() > 1) {
    throw Error(ErrorKind::refused, fmt::format("{} is in several workspaces: {}", path.string(), names_of(holders)),
                "Choose one with `-w NAME`, or this directory alone with `-w .`.");
  }
  return first_of(std::move(holders));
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

Workspace Workspaces::create(Workspace workspace) {
  workspace.id = new_id('w');
  workspace.created_at = now();
  database_.transaction([&] { save(workspace); });
  return workspace;
}

Workspace Workspaces::update(const std::string& id, const std::function<void(Workspace&)>& change) {
  Workspace changed;
  database_.transaction([&] {
    const auto before = with_id(id);
    if (!before) throw Error(ErrorKind::not_found, "the workspace has been deleted");
    changed = *before;
    change(changed);
    save(changed);
    for (const Project& project : changed.projects) {
      const Project* old = before->project_with_id(project.id);
      if (old != nullptr && old->path != project.path) follow_relocation(project, old->path);
    }
  });
  return changed;
}

void Workspaces::remove(const std::string& id) { database_.execute("DELETE FROM workspaces WHERE id = ?", {id}); }

std::string Workspaces::project_id(const fs::path& path) {
  std::string id;
  database_.transaction([&] {
    const auto rows = database_.query("SELECT id FROM project_ids WHERE path = ?", {path});
    id = rows.empty() ? new_id('p') : rows.front().text(0);
    if (rows.empty()) database_.execute("INSERT INTO project_ids VALUES (?, ?)", {path, id});
  });
  return id;
}

void Workspaces::refuse_directions_files(const fs::path& path) const {
  for (const Row& row : database_.query(
           "SELECT d.directory, d.name, w.name FROM directions d JOIN workspaces w ON w.id = d.workspace")) {
    const fs::path directory = row.text(0);
    if (!is_within(path, directory) && path != directory.parent_path()) continue;
    throw Error(
        ErrorKind::refused,
        fmt::format("{} belongs to the direction {}, and only its sessions reach it", path.string(), row.text(1)),
        fmt::format("No workspace can have it as a root. Work there with `-w {} -d {}`.", shell_word(row.text(2)),
                    shell_word(row.text(1))));
  }
}

void Workspaces::follow_relocation(const Project& project, const fs::path& old_path) {
  database_.execute("DELETE FROM project_ids WHERE path = ?1 AND NOT EXISTS (SELECT 1 FROM projects WHERE path = ?1)",
                    {old_path});
  database_.execute("INSERT OR REPLACE INTO project_ids VALUES (?, ?)", {project.path, project.id});
}

void Workspaces::save(Workspace& workspace) {
  workspace.check();
  if (const auto other = find(workspace.name); other && other->id != workspace.id) {
    throw Error(ErrorKind::refused, fmt::format("a workspace named {} already exists", workspace.name),
                "Choose another name, or add to that one with `banyan project add`.");
  }
  // Only new places, so that a workspace which has such a root can be rid of it.
  const Workspace stored = with_id(workspace.id).value_or(Workspace());
  for (const SavedRoot* root : workspace.roots()) {
    const SavedRoot* old = stored.root_with_id(root->id);
    if (old == nullptr || old->path != root->path) refuse_directions_files(root->path);
  }
  const auto identify = [&](SavedRoot& root) {
    if (!root.id.empty()) return;
    const std::string known = project_id(root.path);
    // The directory's id is in use here when its project was relocated and the old place is now added.
    root.id = workspace.root_with_id(known) == nullptr ? known : new_id('p');
  };
  std::ranges::for_each(workspace.projects, identify);
  std::ranges::for_each(workspace.context_roots, identify);
  if (workspace.project_with_id(workspace.primary_id) == nullptr) workspace.primary_id = workspace.projects.front().id;

  database_.execute(
      "INSERT INTO workspaces VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE SET name = ?2, primary_project = ?3",
      {workspace.id, workspace.name, workspace.primary_id, workspace.created_at});
  database_.execute("DELETE FROM projects WHERE workspace = ?", {workspace.id});
  database_.execute("DELETE FROM context_roots WHERE workspace = ?", {workspace.id});
  int position = 0;
  for (const Project& root : workspace.projects) {
    database_.execute(
        "INSERT INTO projects VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {workspace.id, position++, root.id, root.name, root.path, root.spelling, root.writable, root.display_name});
  }
  for (const ContextRoot& root : workspace.context_roots) {
    database_.execute("INSERT INTO context_roots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      {workspace.id, position++, root.id, root.name, root.path, root.spelling, root.writable,
                       word_of(root.role), root.parent_id});
  }
}

}  // namespace banyan
