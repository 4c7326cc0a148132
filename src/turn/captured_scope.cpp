#include "turn/captured_scope.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "sandbox/backend.h"
#include "sandbox/git_views.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

std::vector<CapturedRepository> repositories_in_direction(const SandboxPolicy& policy, bool is_private) {
  std::vector<CapturedRepository> repositories;
  for (const GitView& view : policy.direction.views) {
    if (!view.writable) continue;
    repositories.push_back(
        {"", view.work_tree, view.git_dir, view.common_dir, is_private ? view.private_dir : "", view.branch});
  }
  return repositories;
}

CaptureSource source_for(const Boundary& boundary, const SandboxPolicy& policy) {
  const auto bytes = [&](std::string_view name) {
    return static_cast<std::uint64_t>(checkpoint_setting(policy.settings, name)) * 1'000'000;
  };
  const auto shared = std::make_shared<const SandboxPolicy>(policy);
  CaptureSource source{boundary};
  source.git = [shared](const fs::path& directory) { return Git(directory, shared->caller, confined_runner(*shared)); };
  source.git_program = [shared] { return find_trusted_program("git", shared->caller.env, *shared); };
  source.limits = {std::min(bytes("max_file_mb"), bytes("max_root_mb")), bytes("max_root_mb"), bytes("max_store_mb")};
  source.rebuildable = policy.settings.list("checkpoints.rebuildable");
  source.guards_git = can_mount(policy);
  source.repositories = repositories_in_direction(policy, source.guards_git);
  source.prepare = [shared] { exchange_git(*shared); };
  return source;
}

}  // namespace

CapturedScope::CapturedScope(const SessionScope& session, std::vector<CapturedRoot> vanished)
    : checkpoints_(session.host().checkpoints),
      boundary_(session.boundary()),
      source_(source_for(boundary_, session.sandbox_policy())),
      origin_{.workspace = session.record().workspace_id, .session = session.id()} {
  source_.vanished = std::move(vanished);
}

CheckpointOrigin CapturedScope::origin(CheckpointReason reason, std::string label) const {
  return {origin_.workspace, origin_.session, reason, std::move(label)};
}

Checkpoint CapturedScope::create(CheckpointReason reason, std::string label) const {
  return checkpoints_.create(source_, origin(reason, std::move(label)));
}

std::vector<std::string> CapturedScope::gaps(const Checkpoint& checkpoint) const {
  std::vector<std::string> gaps = checkpoint.notices;
  if (const Scope& scope = boundary_.scope(); !scope.boundary.empty()) {
    gaps.push_back(fmt::format("Checkpoints cover the active project {}, not the rest of {}.", scope.active().name,
                               scope.boundary.string()));
  }
  return gaps;
}

std::vector<CapturedRoot> take_vanished_roots(Scope& scope) {
  std::vector<CapturedRoot> vanished;
  std::erase_if(scope.roots, [&](const Root& root) {
    if (directory_stands(root.path)) return false;
    if (root.writable) vanished.push_back({root.name, root.path});
    return true;
  });
  return vanished;
}

bool writes_root_at(const Scope& scope, const fs::path& path) {
  return std::ranges::any_of(scope.roots, [&](const Root& root) { return root.writable && root.path == path; });
}

bool belongs_to(const Checkpoint& checkpoint, const Scope& scope) {
  return std::ranges::any_of(checkpoint.roots,
                             [&](const CapturedRoot& root) { return writes_root_at(scope, root.path); });
}

std::int64_t checkpoint_setting(const Settings& settings, std::string_view name) {
  static const std::map<std::string_view, std::int64_t> defaults{{"max_file_mb", 10'000'000}, {"max_root_mb", 1000},
                                                                 {"max_store_mb", 5000},      {"keep_days", 30},
                                                                 {"keep_count", 500},         {"long_run", 60}};
  return settings.positive(fmt::format("checkpoints.{}", name), defaults.at(name), 10'000'000);
}

}  // namespace banyan
