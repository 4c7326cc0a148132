#include "api/direction/direction_editor.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_target.h"
#include "api/request.h"
#include "api/typed.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/directions.h"
#include "direction/refs/private_git.h"
#include "os/files.h"
#include "os/process.h"
#include "sandbox/trusted_path.h"
#include "workspace/code_workspace.h"
#include "workspace/names.h"

namespace banyan {
namespace {

constexpr std::array workspace_file_editors{"code", "cursor", "codium", "windsurf", "code-insiders"};
constexpr std::array folder_editors{"zed", "zeditor", "subl", "idea"};

std::string program_of(std::string_view command) { return fs::path(command.substr(0, command.find(' '))).filename(); }

/// A shell command. One that needs a terminal is of no use here, so $VISUAL and $EDITOR count only if they are known.
std::string chosen_editor(const Settings& settings, const Environment& env) {
  if (auto named = settings.text("editor")) return std::move(*named);
  Strings known(workspace_file_editors.begin(), workspace_file_editors.end());
  known.insert(known.end(), folder_editors.begin(), folder_editors.end());
  for (const char* name : {"VISUAL", "EDITOR"}) {
    std::string program = program_of(variable(env, name));
    if (std::ranges::count(known, program) > 0 && find_program(program, env)) return program;
  }
  const auto found = std::ranges::find_if(known, [&](const auto& name) { return find_program(name, env).has_value(); });
  return found != known.end() ? *found : "";
}

struct OpenedInEditor {
  std::string editor;
  Strings paths;
};
BOOST_DESCRIBE_STRUCT(OpenedInEditor, (), (editor, paths));

std::string opened_in_editor_text(const OpenedInEditor& opened) {
  return fmt::format("Opened {} in {}.\n", join(opened.paths, ", "), opened.editor);
}

OpenedInEditor open_in_editor(Request& request, const NamedDirection& given) {
  Services& services = request.services();
  Workspace workspace = settled_workspace(request);
  const SandboxPolicy policy = mainline_policy(request, workspace);
  // Outside the direction, since such a file can make an editor run things.
  fs::path folder = services.directories.data / "editors" / workspace.id;
  if (given.name != mainline_name) {
    const Direction direction = Directions(services.database).named(workspace, given.name);
    workspace = as_placed_in(std::move(workspace), direction);
    folder = views_directory(direction, services.directories);
  }
  Environment env = request.caller().env;
  env["PATH"] = trusted_search_path(policy);
  OpenedInEditor opened{chosen_editor(policy.settings, env)};
  if (opened.editor.empty()) {
    throw Error(ErrorKind::not_found, "no editor with a window of its own was found",
                fmt::format("Name one in config.toml, as in editor = \"code\". `banyan direction path {}` prints the "
                            "folder for any other.",
                            shell_word(given.name)));
  }
  if (std::ranges::count(workspace_file_editors, program_of(opened.editor)) > 0) {
    const fs::path file = private_directory(folder) / (typeable_name(given.name) + ".code-workspace");
    replace_file(file, to_code_workspace(workspace, {}));
    opened.paths = {file};
  } else {
    opened.paths = {workspace.primary().path};
    for (const SavedRoot* root : workspace.roots()) {
      if (root->id != workspace.primary_id) opened.paths.push_back(root->path);
    }
  }
  Command command{{"/bin/sh", "-c", opened.editor + " \"$@\"", "sh"}, "/", env, request.caller().umask};
  command.argv.insert(command.argv.end(), opened.paths.begin(), opened.paths.end());
  const Process editor(command, {.detached = true});
  if (const int status = editor.wait_for(std::chrono::milliseconds(300)).value_or(0); status != 0)
    throw Error(ErrorKind::failed, fmt::format("{} ended with the exit status {}", opened.editor, status));
  return opened;
}

}  // namespace

Workspace as_placed_in(Workspace workspace, const Direction& direction) {
  const auto place = [&](SavedRoot& root) {
    const Placement* placement = direction.placement_of(root.id);
    if (placement != nullptr) root.path = root.spelling = placement->path;
    root.writable = placement != nullptr;
  };
  std::ranges::for_each(workspace.projects, place);
  std::ranges::for_each(workspace.context_roots, place);
  return workspace;
}

Operation direction_open_operation() {
  return {.name = "direction.open",
          .effect = Effect::records,
          .summary = "Open a direction's folders in your editor",
          .handler = handler_of<open_in_editor, opened_in_editor_text>};
}

}  // namespace banyan
