#include "session/session_scope.h"

#include <algorithm>
#include <utility>

#include "direction/carry/named_programs.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/refs/ref_exchange.h"
#include "git/view/views.h"
#include "git/work_tree.h"
#include "index/file_table.h"
#include "sandbox/git_views.h"
#include "scope/mainlines.h"
#include "session/drift.h"
#include "session/hidden_covers.h"
#include "session/hidden_search.h"

namespace banyan {
namespace {

/// What is hidden in a direction is so too among the programs that it is shown of a mainline.
void hide_in_mainlines(SandboxPolicy& policy, const HiddenFiles& hidden) {
  for (const Grant& grant : std::exchange(policy.grants, {})) {
    const auto copy = path_in_direction(policy.scope, grant.path);
    if (copy && hidden.matches(*copy, entry_type(grant.path) == fs::file_type::directory)) continue;
    policy.grants.push_back(grant);
    for (const fs::path& path : hidden.paths) {
      if (!copy || !is_within(path, *copy)) continue;
      policy.grants.push_back({Grant::Kind::hide, normal_path(grant.path / path.lexically_relative(*copy))});
    }
  }
}

Settings settings_in(const std::optional<Workspace>& workspace, const Directories& directories) {
  return Settings::of_user(directories, workspace ? workspace->name : "");
}

std::vector<fs::path> untrusted_for(const SessionRecord& record, const Workspace* workspace, Database& database) {
  std::vector<fs::path> paths = Directions(database).written_by_sessions(workspace);
  for (const Root& root : record.scope.roots) {
    const bool is_saved = workspace != nullptr && workspace->root_with_id(root.project_id) != nullptr;
    // Narrowing forgets what the wider session can write.
    if (root.writable || (record.narrowed && !is_saved)) paths.push_back(root.path);
  }
  return paths;
}

}  // namespace

struct SessionScope::User {
  std::mutex mutex;
  Caller caller;
  std::set<std::string> told;
  std::optional<std::set<fs::path>> known;
};

SessionScope::SessionScope(SessionHost& host, SessionRecord record, Caller caller)
    : host_(&host), record_(std::make_shared<const SessionRecord>(std::move(record))), user_(std::make_shared<User>()) {
  user_->caller = std::move(caller);
}

SessionScope SessionScope::within(Scope scope) const {
  SessionRecord record = *record_;
  record.scope = std::move(scope);
  SessionScope other = *this;
  other.record_ = std::make_shared<const SessionRecord>(std::move(record));
  return other;
}

SessionScope SessionScope::for_agent() const {
  SessionScope other = *this;
  other.hidden_ = find_hidden_files(*this);
  return other;
}

Caller SessionScope::caller() const {
  const std::lock_guard lock(user_->mutex);
  return user_->caller;
}

void SessionScope::set_caller(Caller caller) const {
  const std::lock_guard lock(user_->mutex);
  user_->caller = std::move(caller);
}

bool SessionScope::first_mention(const std::string& notice) const {
  const std::lock_guard lock(user_->mutex);
  return user_->told.insert(notice).second;
}

std::set<fs::path> SessionScope::known_all_along(std::set<fs::path> paths) const {
  const std::lock_guard lock(user_->mutex);
  if (user_->known) std::erase_if(paths, [&](const fs::path& path) { return !user_->known->contains(path); });
  user_->known = paths;
  return paths;
}

ScopeExit SessionScope::begin_work() const { return host_->direction_locks.begin_work(record_->direction_id, id()); }

void SessionScope::require_fresh() const {
  if (const auto cause = staleness(*record_, host_->database)) throw Error(*cause);
}

Settings SessionScope::settings() const {
  return settings_in(Workspaces(host_->database).with_id(record_->workspace_id), host_->directories);
}

SandboxPolicy SessionScope::sandbox_policy() const {
  if (hidden_) {
    SessionScope plain = *this;
    plain.hidden_ = nullptr;
    SandboxPolicy policy = plain.sandbox_policy();
    hide_in_mainlines(policy, *hidden_);
    policy.hiding = plan_hiding(plain, policy, *hidden_);
    return policy;
  }
  const auto workspace = Workspaces(host_->database).with_id(record_->workspace_id);
  SandboxPolicy policy{.scope = scope(),
                       .caller = caller(),
                       .directories = host_->directories,
                       .settings = settings_in(workspace, host_->directories),
                       .enabled = record_->sandboxed,
                       .narrowed = record_->narrowed};
  policy.gate = [session = *this](bool under_landlock) { return session.host().gate_ticket(session, under_landlock); };
  policy.residents = host_->residents;
  policy.untrusted = untrusted_for(*record_, workspace ? &*workspace : nullptr, host_->database);
  policy.git = {&host_->git_views, view_roots(scope())};
  if (record_->direction_id.empty()) return policy;
  const auto direction = Directions(host_->database).with_id(record_->direction_id);
  if (!direction) throw Error(staleness(*record_, host_->database).value());
  for (fs::path& program : programs_in_mainlines(*direction, policy.caller)) {
    policy.grants.push_back({Grant::Kind::read, std::move(program)});
  }
  policy.direction = layout_of(*direction, host_->directories);
  for (GitView& view : policy.direction.views) {
    view.writable = !record_->narrowed || std::ranges::any_of(scope().roots, [&](const Root& root) {
      return root.writable && is_within(root.path, view.work_tree);
    });
  }
  return policy;
}

void SessionScope::exchange_git() const {
  if (host_->git_views.has_news()) banyan::exchange_git(sandbox_policy());
}

std::optional<FileTree> SessionScope::tree_for_git(const fs::path& directory) const {
  std::optional<FileTree> tree;
  try {
    if (const Root* root = scope().owner(directory)) tree = host_->tables.current(boundary(), *root);
  } catch (const Error&) {
    return std::nullopt;  // Git manages without, or says what is wrong.
  }
  if (tree) refuse_fifos_for_git(*tree, directory);
  return tree;
}

Git SessionScope::git(const fs::path& directory) const {
  tree_for_git(directory);
  SandboxPolicy policy = sandbox_policy();
  policy.shares_plans = true;
  return git(directory, confined_runner(std::move(policy)));
}

Git SessionScope::git(const fs::path& directory, ProcessRunner runner) const {
  const Git plain(directory, caller(), std::move(runner));
  const auto repository = scope().owner(directory) != nullptr ? repository_at(directory) : std::nullopt;
  return repository && points_back(*repository) ? plain.with_object_files(repository->common_dir) : plain;
}

}  // namespace banyan
