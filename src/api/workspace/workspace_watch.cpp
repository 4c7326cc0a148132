#include "api/workspace/workspace_watch.h"

#include <fmt/format.h>

#include "api/change_signal.h"
#include "api/session/chat_replies.h"
#include "base/json_of.h"
#include "chat/chat.h"
#include "git/state_fingerprint.h"
#include "index/file_table.h"
#include "scope/mainlines.h"
#include "session/scope_builder.h"
#include "session/sessions.h"
#include "store/database.h"

namespace banyan {
namespace {

/// A ref is replaced by renaming, which redates its folder.
void add_folders_beneath(StateFingerprint& statuses, const fs::path& folder, int depth) {
  statuses.add(folder);
  if (depth == 0) return;
  for (const fs::path& inner : entries_of_type(folder, fs::file_type::directory))
    add_folders_beneath(statuses, inner, depth - 1);
}

void add_git_files(StateFingerprint& statuses, const std::optional<Repository>& repository, std::set<fs::path>& seen) {
  if (!repository) return;
  statuses.add(*repository, "");
  if (!seen.insert(repository->common_dir).second) return;
  for (const char* refs : {"refs/heads", "refs/remotes"})
    add_folders_beneath(statuses, repository->common_dir / refs, 4);
}

/// A log that git ignores may grow all day.
bool differ_beyond_ignored(const NodePtr& before, const NodePtr& after) {
  if (!before || !after) return before != after;
  bool differ = false;
  for_each_change(before.get(), after.get(), [&](const std::string&, const NodePtr& was, const NodePtr& is) {
    const bool still_a_directory = was && is && was->listing && is->listing;
    differ = differ || (!still_a_directory && ((was && !was->ignored) || (is && !is->ignored)));
  });
  return differ;
}

}  // namespace

std::string WorkspaceWatch::daemon_state() const {
  std::string state = fmt::format("{} {}", services_.changes.count(), services_.database.rows_written());
  for (const auto& session : services_.sessions.in_memory()) {
    const auto chat = session->existing_part<Chat>();
    if (session->busy()) {
      state += ' ' + session->id();
    } else if (const auto agent = chat ? chat->running_agent() : std::nullopt) {
      state += json::serialize(json_of(agent->controls));
    }
  }
  return state;
}

std::vector<Scope> WorkspaceWatch::scopes() const {
  std::vector<Scope> found;
  const auto add = [&](const std::string& direction) {
    try {
      ScopeBuilder builder(services_.database, caller_, [](const std::string&) {});
      builder.select(workspace_id_, direction);
      found.push_back(builder.finish(SessionKind::tool, true).scope);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // The page's own reads report it.
    }
  };
  if (workspace_id_.empty()) return found;
  add(std::string(mainline_name));
  for (const Direction& direction : Directions(services_.database).of_workspace(workspace_id_)) add(direction.name);
  return found;
}

bool WorkspaceWatch::files_changed() {
  StateFingerprint statuses;
  statuses.add(services_.directories.settings_file());
  std::string standing;
  for (const Workspace& workspace : services_.workspaces.list()) {
    for (const SavedRoot* root : workspace.roots()) standing += entry_exists(root->path) ? '+' : '-';
  }
  // A scope cannot be built while a root is missing.
  if (std::exchange(scopes_outdated_, false) || !statuses_.starts_with(standing + ' ')) scopes_ = scopes();

  bool differ = false;
  std::map<fs::path, NodePtr> trees;
  std::set<fs::path> repositories;
  for (const Scope& scope : scopes_) {
    const Boundary boundary(scope, services_.directories, caller_);
    for (const Root& root : scope.roots) {
      if (root.kind == RootKind::repository || is_hidden_mainline(root) || !trees.emplace(root.path, nullptr).second)
        continue;
      try {
        add_git_files(statuses, enclosing_repository(root.path), repositories);
        const FileTree tree = services_.tables.current(boundary, root);
        trees[root.path] = tree.top;
        for (const std::string& prefix : tree.git_directories) {
          if (!prefix.empty()) add_git_files(statuses, repository_at(normal_path(root.path / prefix)), repositories);
        }
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // It has no tree now, which is a change if it had one.
      }
      differ = differ_beyond_ignored(trees_[root.path], trees[root.path]) || differ;
    }
  }
  trees_ = std::move(trees);
  standing += ' ' + statuses.text();
  return std::exchange(statuses_, standing) != standing || differ;
}

bool WorkspaceWatch::changed(Timestamp time) {
  const std::string state = daemon_state();
  const bool in_daemon = std::exchange(daemon_state_, state) != state;
  const Timestamp started = now();
  scopes_outdated_ = scopes_outdated_ || in_daemon;
  if (time < next_look_at_) return in_daemon;
  const bool on_disk = files_changed();
  // A file system that reports no changes is read whole, and so less often.
  constexpr Timestamp longest_rest_ms = 4000;
  next_look_at_ = now() + std::min(20 * (now() - started), longest_rest_ms);
  return in_daemon || on_disk;
}

}  // namespace banyan
