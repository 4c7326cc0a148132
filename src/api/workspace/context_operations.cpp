#include "api/areas.h"
#include "api/common_params.h"
#include "api/workspace/workspace_change.h"
#include "api/workspace/workspace_view.h"
#include "base/error.h"

namespace banyan {
namespace {

Reply add_context_root(Request& request) {
  return workspace_reply(change_workspace(request, [&](Workspace& workspace) {
    const std::string parent_id = request.has("parent") ? workspace.root_named(request.text("parent")).id : "";
    ContextRoot& root = workspace.mount(request.caller().absolute(request.text("dir")), request.text("role"));
    if (request.has("name")) root.name = request.text("name");
    root.writable = request.flag("writable");
    root.parent_id = parent_id;
  }));
}

Reply remove_context_root(Request& request) {
  return workspace_reply(change_workspace(request, [&](Workspace& workspace) {
    const SavedRoot& root = workspace.root_named(request.text("name"));
    if (workspace.project_with_id(root.id) != nullptr) {
      throw Error(ErrorKind::refused, root.name + " is a project", "Use `banyan project remove`.");
    }
    workspace.remove(root.id);
  }));
}

Reply list_context_roots(Request& request) { return reply_with_suggestions(request, request.workspace()); }

}  // namespace

Operations context_operations() {
  return {
      {.name = "context.add",
       .effect = Effect::writes,
       .summary = "Mount a directory for reference, or change how it is mounted",
       .params = {positional("dir", "The directory"),
                  {.name = "role", .help = "What it is", .required = true, .choices = {"dependency", "tooling"}},
                  {"parent", "The root that it belongs beneath"},
                  {"name", "Its name, if not the directory's"},
                  {"writable", "Sessions may write it", ParamType::flag}},
       .handler = add_context_root},
      {.name = "context.remove",
       .effect = Effect::writes,
       .summary = "Unmount a context root; those beneath it move up",
       .params = {positional("name", "The context root")},
       .handler = remove_context_root},
      {.name = "context.list",
       .summary = "Show the roots as a tree, and suggest more from the projects' manifests",
       .handler = list_context_roots},
  };
}

}  // namespace banyan
