#include "session/briefing.h"

#include <fmt/format.h>

#include "base/text.h"
#include "git/head_file.h"
#include "git/repository.h"
#include "git/work_tree.h"
#include "scope/mainlines.h"

namespace banyan {
namespace {

std::string version_control_of(const Scope& scope, const Root& root) {
  for (fs::path directory = root.path; scope.owner(directory) != nullptr; directory = directory.parent_path()) {
    if (std::string found = version_control_at(directory); !found.empty()) return found;
  }
  return "none";
}

std::string root_standing(const Scope& scope, const Root& root) {
  std::vector<std::string> words;
  if (&root == &scope.primary()) words.emplace_back("primary");
  if (&root == &scope.active() && &root != &scope.primary()) words.emplace_back("active");
  if (is_hidden_mainline(root)) {
    words.emplace_back("out of reach");
  } else if (root.kind == RootKind::repository) {
    words.emplace_back("rest of the repository");
  } else if (root.kind != RootKind::project) {
    words.push_back(std::string(name_of(root.kind)) + (root.parent.empty() ? "" : " of " + root.parent));
  }
  return join(words, ", ");
}

std::string boundary_sentence(const Scope& scope) {
  if (scope.boundary.empty()) return {};
  if (scope.boundary == "/") {
    return "Banyan's tools reach the whole file system; commands and an agent's own tools reach only the roots.\n";
  }
  return fmt::format("Everything under {} is within reach too.\n", scope.boundary.string());
}

std::string commit_of_root(const SessionScope& session, const Root& root) {
  // A `.git` file may lead out of the scope, and then only the sandbox knows whether it may be followed.
  if (const auto repository = enclosing_repository(root.path); repository && points_back(*repository)) {
    if (auto commit = head_from_files(*repository)) return std::move(*commit);
  }
  // A read-only root has no hooks or config to protect. With those, the time would grow with the square of the roots.
  SandboxPolicy policy = session.sandbox_policy();
  for (Root& each : policy.scope.roots) each.writable = false;
  return Git(root.path, session.caller(), confined_runner(std::move(policy))).head_commit().value_or("");
}

}  // namespace

std::vector<RootState> root_states(const SessionScope& session) {
  session.exchange_git();
  std::vector<RootState> states;
  for (const Root& root : session.scope().roots) {
    RootState& state = states.emplace_back(RootState{&root, version_control_of(session.scope(), root)});
    if (state.version_control == "git" && !is_hidden_mainline(root)) state.commit = commit_of_root(session, root);
  }
  return states;
}

std::string describe_roots(const Scope& scope, const std::vector<RootState>& states) {
  std::string text = "The roots of this session:\n";
  for (const RootState& state : states) {
    if (is_hidden_mainline(*state.root)) continue;
    const std::string standing = root_standing(scope, *state.root);
    text += fmt::format("- {}: {} ({}{}", state.root->name, state.root->path.string(),
                        standing.empty() ? "" : standing + ", ", access_of(*state.root));
    if (state.version_control == "none") {
      text += ", no version control";
    } else if (!state.version_control.empty()) {
      text += ", " + state.version_control + (state.commit.empty() ? "" : " at " + state.commit);
    }
    text += ")\n";
  }
  text += scope.boundary.empty() ? "Nothing outside them can be read or written.\n" : boundary_sentence(scope);
  return text + fmt::format("In Banyan's tools a relative path is in {}, and `root:path` is in the named root.\n",
                            scope.active().name);
}

std::string scope_summary(const SessionRecord& record) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(record.scope.roots.size());
  for (const Root& root : record.scope.roots) {
    rows.push_back({"  " + root.name, root.path, std::string(access_of(root)), root_standing(record.scope, root)});
  }
  std::string workspace = record.workspace_name.empty() ? "" : " in " + record.workspace_name;
  if (!record.direction_name.empty()) workspace += ", direction " + record.direction_name;
  return fmt::format("Session {}{}\n{}{}{}", record.id, workspace, table(rows), boundary_sentence(record.scope),
                     record.sandboxed ? "" : "No sandbox: processes can touch whatever you can.\n");
}

}  // namespace banyan
