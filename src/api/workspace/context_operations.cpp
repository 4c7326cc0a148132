#include "api/typed.h"
#include "api/workspace/workspace_change.h"
#include "api/workspace/workspace_view.h"
#include "base/error.h"

namespace banyan {
namespace {

struct ContextAddArguments {
  BANYAN_POSITIONAL(std::string, dir, "The directory");
  BANYAN_REQUIRED(ContextRole, role, "What it is");
  BANYAN_OPTION(std::optional<std::string>, parent, "The root that it belongs beneath");
  BANYAN_OPTION(std::optional<std::string>, name, "Its name, if not the directory's");
  BANYAN_OPTION(bool, writable, "Sessions may write it");
};
BOOST_DESCRIBE_STRUCT(ContextAddArguments, (), (dir, role, parent, name, writable));

Workspace add_context_root(Request& request, const ContextAddArguments& given) {
  return change_workspace(request, [&](Workspace& workspace) {
    const std::string parent_id = given.parent ? workspace.root_named(*given.parent).id : "";
    ContextRoot& root = workspace.mount(request.caller().absolute(given.dir), given.role);
    if (given.name) root.name = *given.name;
    root.writable = given.writable;
    root.parent_id = parent_id;
  });
}

struct NamedContextRoot {
  BANYAN_POSITIONAL(std::string, name, "The context root");
};
BOOST_DESCRIBE_STRUCT(NamedContextRoot, (), (name));

Workspace remove_context_root(Request& request, const NamedContextRoot& given) {
  return change_workspace(request, [&](Workspace& workspace) {
    const SavedRoot& root = workspace.root_named(given.name);
    if (workspace.project_with_id(root.id) != nullptr) {
      throw Error(ErrorKind::refused, root.name + " is a project", "Use `banyan project remove`.");
    }
    workspace.remove(root.id);
  });
}

SuggestingWorkspace list_context_roots(Request& request) { return with_suggestions(request, request.workspace()); }

}  // namespace

Operations context_operations() {
  return {
      {.name = "context.add",
       .effect = Effect::writes,
       .summary = "Mount a directory for reference, or change how it is mounted",
       .handler = handler_of<add_context_root, workspace_text>},
      {.name = "context.remove",
       .effect = Effect::writes,
       .summary = "Unmount a context root; those beneath it move up",
       .handler = handler_of<remove_context_root, workspace_text>},
      {.name = "context.list",
       .summary = "Show the roots as a tree, and suggest more from the projects' manifests",
       .handler = handler_of<list_context_roots, suggesting_workspace_text>},
  };
}

}  // namespace banyan
