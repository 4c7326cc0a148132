#include "roots/workspace_file.h"

#include "base/error.h"
#include "files/text_file.h"
#include "workspace/code_workspace.h"

namespace banyan {

Workspace load_workspace_file(const fs::path& file, Workspaces& workspaces, const Caller& caller,
                              const std::function<void(const std::string&)>& warn) {
  const auto bytes = read_file(file, 4'000'000);
  if (!bytes) throw Error(ErrorKind::not_found, "there is no file " + file.string());
  const TextFile content(*bytes);
  if (!content.is_text()) throw Error(ErrorKind::failed, file.string() + " is not a text file", "Save it as UTF-8.");
  Workspace workspace = parse_code_workspace(content.text(), file, caller, warn);

  const auto identify = [&](SavedRoot& root) {
    const std::string placeholder = std::exchange(root.id, workspaces.project_id(root.path));
    for (ContextRoot& child : workspace.context_roots) {
      if (child.parent_id == placeholder) child.parent_id = root.id;
    }
  };
  for (Project& project : workspace.projects) identify(project);
  for (ContextRoot& root : workspace.context_roots) identify(root);
  workspace.primary_id = workspace.projects.front().id;
  return workspace;
}

}  // namespace banyan
