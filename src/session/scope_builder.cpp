#include "session/scope_builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/shell.h"
#include "git/repository.h"
#include "roots/workspace_file.h"
#include "scope/mainlines.h"
#include "session/in_direction.h"
#include "workspace/names.h"

namespace banyan {
namespace {

constexpr std::size_t added_root_limit = 16;

/// The launch directory as the shell spells it, which may be through a link.
fs::path launch_spelling(const Caller& caller) {
  const fs::path spelled = normal_path(variable(caller.env, "PWD"));
  std::error_code error;
  return spelled.is_absolute() && fs::canonical(spelled, error) == caller.cwd ? spelled : caller.cwd;
}

/// The id of the innermost root that a direction has at this path; empty if it has none.
std::string project_at(const Direction& direction, const fs::path& path) {
  const Placement* innermost = innermost_around(direction.placements, path);
  return innermost != nullptr ? innermost->root_id : "";
}

}  // namespace

void ScopeBuilder::select(const std::string& workspace_option, const std::string& direction_option) {
  const auto here = directions_.holding(caller_.cwd);
  if (here && workspace_option.empty()) {
    use_workspace(workspaces_.with_id(here->workspace_id).value(), project_at(*here, caller_.cwd));
  } else {
    select_workspace(workspace_option);
  }
  if (!direction_option.empty()) return select_direction(direction_option);
  if (here && here->workspace_id == record_.workspace_id) enter_ready(*here);
}

void ScopeBuilder::follow(const SessionRecord& earlier, const std::string& direction_option) {
  follow_workspace(earlier);
  if (!direction_option.empty()) return select_direction(direction_option);
  if (earlier.direction_id.empty()) return;
  const auto direction = directions_.with_id(earlier.direction_id);
  if (!direction) {
    throw Error(
        ErrorKind::not_found, fmt::format("the direction {} has been removed", earlier.direction_name),
        fmt::format("Name another one with -d, or go on in the projects themselves with `-d {}`.", mainline_name));
  }
  enter_ready(*direction);
}

void ScopeBuilder::select_direction(const std::string& name) {
  if (name == mainline_name) return;
  const auto workspace = workspaces_.with_id(record_.workspace_id);
  if (!workspace) {
    throw Error(ErrorKind::not_found, "directions belong to a saved workspace, and this scope has none",
                "Name one with `-w NAME`; `banyan workspace list` shows them.");
  }
  enter_ready(directions_.named(*workspace, name));
}

void ScopeBuilder::enter_ready(const Direction& direction) {
  require_ready(direction);
  enter(direction);
  for (const Root& root : record_.scope.roots) {
    if (directory_stands(root.path)) continue;
    throw Error(ErrorKind::not_found,
                fmt::format("the worktree of {} in {} is missing at {}", root.name, direction.name, root.path.string()),
                fmt::format("Put it back, or run `banyan direction remove {}`.", shell_word(direction.name)));
  }
}

void ScopeBuilder::select_workspace(const std::string& workspace_option) {
  if (workspace_option.empty()) return infer();
  if (const auto saved = workspaces_.find(workspace_option)) return use_workspace(*saved, saved->primary_id);
  const fs::path path = caller_.absolute(workspace_option);
  std::error_code error;
  if (fs::is_regular_file(path, error) || (path.extension() == ".code-workspace" && !fs::is_directory(path, error))) {
    return use_file(path);
  }
  if (workspace_option.find('/') == std::string::npos && !fs::exists(path, error)) workspaces_.named(workspace_option);
  use_boundary(path);
}

void ScopeBuilder::infer() {
  const auto workspace = workspaces_.holding(caller_.cwd);
  fell_back_on_directory_ = !workspace;
  if (!workspace) return use_directory(launch_spelling(caller_));
  if (workspace->project_holding(caller_.cwd) == nullptr) return use_workspace(*workspace, workspace->primary_id);
  const Project& here = *workspace->project_holding(caller_.cwd);
  try {
    use_workspace(*workspace, here.id);
  } catch (const Error& cause) {
    warn_(fmt::format("Failed to initialize workspace. Using single folder mode. Cause: {}. {}", cause.what(),
                      cause.hint()));
    record_ = {};
    record_.scope.roots = {{RootKind::project, here.name, here.path, here.spelling, here.writable, here.id}};
  }
}

void ScopeBuilder::follow_workspace(const SessionRecord& earlier) {
  const Root& active = earlier.scope.active();
  if (!earlier.workspace_file.empty()) return use_file(earlier.workspace_file);
  if (earlier.workspace_id.empty()) {
    record_.scope.roots = {active};
    record_.scope.roots.front().path = root_directory(active.path);
    record_.scope.boundary = earlier.scope.boundary;
    return;
  }
  const auto workspace = workspaces_.with_id(earlier.workspace_id);
  if (!workspace) {
    throw Error(ErrorKind::not_found, fmt::format("the workspace {} has been deleted", earlier.workspace_name),
                "Name another one with -w.");
  }
  use_workspace(*workspace, active.project_id);
}

void ScopeBuilder::keep_added_roots(const SessionRecord& earlier) {
  for (const Root& root : earlier.scope.roots) {
    if (root.kind != RootKind::added) continue;
    const bool elsewhere = !root.mainline_path.empty() && earlier.direction_id != record_.direction_id;
    if (const fs::path& path = elsewhere ? root.mainline_path : root.path; directory_stands(path)) {
      add_directory(path);
    } else {
      warn_(fmt::format("{} is left out: {} is missing.", root.name, root.path.string()));
    }
  }
}

void ScopeBuilder::use_workspace(const Workspace& workspace, const std::string& active_project_id) {
  record_.workspace_id = workspace.id;
  record_.workspace_name = workspace.name;
  Scope& scope = record_.scope;
  std::optional<std::size_t> active;
  for (const Project& project : workspace.projects) {
    const bool primary = project.id == workspace.primary_id;
    if (!directory_stands(project.path)) {
      const std::string remedy = workspace.id.empty()
                                     ? fmt::format("If it has moved, correct {}.", record_.workspace_file.string())
                                     : fmt::format("If it has moved, run `banyan project relocate {} DIR -w {}`.",
                                                   shell_word(project.name), shell_word(workspace.name));
      const auto stands = [](const Project& other) { return directory_stands(other.path); };
      if (primary && (needs_primary_ || std::ranges::none_of(workspace.projects, stands))) {
        throw Error(ErrorKind::not_found,
                    fmt::format("{}, the primary project of {}, is missing at {}", project.name, workspace.name,
                                project.path.string()),
                    remedy);
      }
      warn_(fmt::format("{} is left out: {} is missing. {}", project.name, project.path.string(), remedy));
      continue;
    }
    if (primary) scope.primary_index = scope.roots.size();
    if (project.id == active_project_id) active = scope.roots.size();
    scope.roots.push_back(
        {RootKind::project, project.name, project.path, project.spelling, project.writable, project.id});
  }
  scope.active_index = active.value_or(scope.primary_index);
  use_context_roots(workspace);
}

void ScopeBuilder::use_context_roots(const Workspace& workspace) {
  for (const ContextRoot& root : workspace.context_roots) {
    if (!directory_stands(root.path)) {
      warn_(fmt::format("{} is left out: {} is missing.", root.name, root.path.string()));
      continue;
    }
    const SavedRoot* parent = workspace.root_with_id(root.parent_id);
    record_.scope.roots.push_back({root.role == ContextRole::tooling ? RootKind::tooling : RootKind::dependency,
                                   root.name, root.path, root.spelling, root.writable, root.id,
                                   parent != nullptr ? parent->name : ""});
  }
}

void ScopeBuilder::use_file(const fs::path& file) {
  const Workspace workspace = load_workspace_file(file, workspaces_, caller_, warn_);
  record_.workspace_file = file;
  use_workspace(workspace, workspace.primary_id);
}

void ScopeBuilder::use_directory(const fs::path& spelling) { add_root(RootKind::project, spelling, true); }

void ScopeBuilder::use_boundary(const fs::path& spelling) {
  const fs::path boundary = spelling == "/" ? spelling : root_directory(spelling);
  refuse_other_direction(boundary);
  use_directory(is_within(caller_.cwd, boundary) ? launch_spelling(caller_) : spelling);
  if (boundary != record_.scope.active().path) record_.scope.boundary = boundary;
}

void ScopeBuilder::add_directory(const fs::path& typed) {
  const fs::path spelling = place_added_directory(typed);
  auto& roots = record_.scope.roots;
  const auto present = std::ranges::find(roots, root_directory(spelling), &Root::path);
  if (present != roots.end()) {
    present->writable = true;
    return;
  }
  if (std::ranges::count(roots, RootKind::added, &Root::kind) == added_root_limit) {
    throw Error(ErrorKind::refused, fmt::format("a session takes at most {} added directories", added_root_limit));
  }
  add_root(RootKind::added, spelling, true);
}

void ScopeBuilder::add_root(RootKind kind, const fs::path& spelling, bool writable) {
  const fs::path path = root_directory(spelling);
  std::set<std::string> taken;
  for (const Root& root : record_.scope.roots) taken.insert(root.name);
  record_.scope.roots.push_back({kind, unique_names({spelling}, taken).front(), path, spelling, writable,
                                 kind == RootKind::repository ? "" : workspaces_.project_id(path)});
}

// Git must see the siblings of a project that is a subfolder, or `git add -A` would commit their deletion.
void ScopeBuilder::add_enclosing_repositories() {
  std::error_code error;
  const fs::path home = fs::weakly_canonical(variable(caller_.env, "HOME"), error);
  for (const Root& root : std::vector(record_.scope.roots)) {
    if (root.kind != RootKind::project && !root.writable) continue;
    const auto repository = enclosing_repository(root.path);
    if (!repository || record_.scope.owner(repository->work_tree) != nullptr) continue;
    if (path_in_direction(record_.scope, repository->work_tree)) continue;
    if (is_within(home, repository->work_tree) || !repository->work_tree.has_relative_path()) {
      warn_(
          fmt::format("{} lies in the repository at {}, which holds your home directory and so stays out of the "
                      "scope. Git does not work there in this session.",
                      root.name, repository->work_tree.string()));
    } else {
      add_root(RootKind::repository, repository->work_tree, false);
    }
  }
}

void ScopeBuilder::warn_of_wide_directory() const {
  std::error_code error;
  const bool holds_home = is_within(fs::weakly_canonical(caller_.home(), error), caller_.cwd);
  const std::string beneath = workspaces_.hint_at_those_beneath(caller_.cwd);
  if (!holds_home && beneath.empty()) return;
  warn_(fmt::format("warning: all of {} can be read and written in this session{}. {}", caller_.cwd.string(),
                    holds_home ? ", with your keys and your shell's startup files" : "",
                    beneath.empty() ? "Start in a project, or name one with -w." : beneath));
}

SessionRecord ScopeBuilder::finish(SessionKind kind, bool sandboxed) {
  if (fell_back_on_directory_ && kind != SessionKind::tool) warn_of_wide_directory();
  for (const Root& root : record_.scope.roots) refuse_other_direction(root.path);
  add_worktree_roots();
  add_enclosing_repositories();
  record_.id = new_id('s');
  record_.kind = kind;
  record_.sandboxed = sandboxed;
  record_.created_at = now();
  return std::move(record_);
}

}  // namespace banyan
