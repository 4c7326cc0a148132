#include "api/workspace/workspace_view.h"

#include <fmt/format.h>

#include "api/request.h"
#include "base/shell.h"
#include "base/text.h"
#include "roots/context_suggestions.h"
#include "workspace/root_tree.h"

namespace banyan {
namespace {

json::object saved_root_json(const SavedRoot& root) {
  return {{"id", root.id},
          {"name", root.name},
          {"path", root.path.string()},
          {"access", root.writable ? "read-write" : "read-only"},
          {"missing", !directory_stands(root.path)}};
}

std::string tree_text(const Workspace& workspace) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [depth, root, role] : root_tree(workspace)) {
    std::vector<std::string> remarks;
    if (root->id == workspace.primary_id) remarks.emplace_back("primary");
    const Project* project = workspace.project_with_id(root->id);
    if (project == nullptr) remarks.emplace_back(role);
    if (project != nullptr && !project->display_name.empty()) remarks.push_back("'" + project->display_name + "'");
    if (!directory_stands(root->path)) remarks.emplace_back("missing");
    rows.push_back({std::string(depth == 0 ? 2 : depth * 2, ' ') + (depth == 0 ? "" : "└ ") + root->name, root->path,
                    root->writable ? "read-write" : "read-only", join(remarks, ", ")});
  }
  return table(rows);
}

}  // namespace

Reply workspace_reply(const Workspace& workspace) {
  json::array projects;
  for (const Project& project : workspace.projects) {
    json::object data = saved_root_json(project);
    data["display_name"] = project.display_name.empty() ? project.name : project.display_name;
    data["primary"] = project.id == workspace.primary_id;
    projects.push_back(std::move(data));
  }
  json::array context_roots;
  for (const ContextRoot& root : workspace.context_roots) {
    json::object data = saved_root_json(root);
    const SavedRoot* parent = workspace.root_with_id(root.parent_id);
    data["role"] = root.role;
    data["parent"] = parent != nullptr ? json::value(parent->name) : json::value();
    context_roots.push_back(std::move(data));
  }
  return {fmt::format("Workspace {}\n{}", workspace.name, tree_text(workspace)),
          json::object{{"id", workspace.id},
                       {"name", workspace.name},
                       {"created_at", iso_time(workspace.created_at)},
                       {"projects", std::move(projects)},
                       {"context_roots", std::move(context_roots)}}};
}

Reply reply_with_suggestions(Request& request, const Workspace& workspace) {
  Reply reply = workspace_reply(workspace);
  json::array suggestions;
  for (const auto& [path, parent, manifest] : suggest_context_roots(workspace, request.caller(), request.notifier())) {
    if (suggestions.empty()) reply.text += "\nLocal dependencies that could be context roots:\n";
    reply.text += fmt::format("  banyan context add {} --role dependency --parent {} -w {}   # {}\n",
                              shell_word(path.string()), shell_word(parent), shell_word(workspace.name), manifest);
    suggestions.push_back(json::object{{"path", path.string()}, {"parent", parent}, {"manifest", manifest}});
  }
  reply.data.as_object()["suggestions"] = std::move(suggestions);
  return reply;
}

}  // namespace banyan
