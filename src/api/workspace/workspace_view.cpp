#include "api/workspace/workspace_view.h"

#include <fmt/format.h>

#include "base/shell.h"
#include "base/text.h"
#include "workspace/root_tree.h"

namespace banyan {

ShownWorkspace json_view(const Workspace& workspace) {
  ShownWorkspace shown{workspace.id, workspace.name, {workspace.created_at}};
  for (const Project& project : workspace.projects) {
    shown.projects.push_back({ShownSavedRoot{project}, unless_empty(project.display_name).value_or(project.name),
                              project.id == workspace.primary_id});
  }
  for (const ContextRoot& root : workspace.context_roots) {
    const SavedRoot* parent = workspace.root_with_id(root.parent_id);
    shown.context_roots.push_back(
        {ShownSavedRoot{root}, root.role, unless_empty(parent != nullptr ? parent->name : "")});
  }
  return shown;
}

std::string workspace_text(const Workspace& workspace) {
  std::vector<Strings> rows;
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
  return fmt::format("Workspace {}\n{}", workspace.name, table(rows));
}

SuggestingWorkspace with_suggestions(Request& request, const Workspace& workspace) {
  return {json_view(workspace), suggest_context_roots(workspace, request.caller(), request.notifier()), workspace};
}

std::string suggesting_workspace_text(const SuggestingWorkspace& workspace) {
  std::string text = workspace_text(workspace.saved);
  if (!workspace.suggestions.empty()) text += "\nDependencies on this machine that could be context roots:\n";
  for (const auto& [path, parent, manifest] : workspace.suggestions) {
    text += fmt::format("  banyan context add {} --role dependency --parent {} -w {}   # {}\n",
                        shell_word(path.string()), shell_word(parent), shell_word(workspace.name), manifest);
  }
  return text;
}

}  // namespace banyan
