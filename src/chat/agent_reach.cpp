#include "chat/agent_reach.h"

namespace banyan {
namespace {

/// Roots inside the project stay, since they may be read-only, and so does the repository around it.
Scope primary_scope(const Scope& scope) {
  const Root& primary = scope.primary();
  Scope narrow{.roots = {primary}};
  for (const Root& root : scope.roots) {
    const bool surrounds = root.kind == RootKind::repository && is_within(primary.path, root.path);
    if (&root != &primary && (surrounds || is_within(root.path, primary.path))) narrow.roots.push_back(root);
  }
  return narrow;
}

}  // namespace

Session& AgentReach::primary_alone() {
  const std::lock_guard lock(mutex_);
  if (!narrowed_) narrowed_ = std::make_shared<Session>(session_.within(primary_scope(session_.scope())));
  return *narrowed_;
}

bool AgentReach::has_other_roots() const {
  return primary_scope(session_.scope()).roots.size() < session_.scope().roots.size();
}

std::shared_ptr<Session> AgentReach::narrowed() const {
  const std::lock_guard lock(mutex_);
  return narrowed_;
}

bool AgentReach::busy() const {
  const auto session = narrowed();
  return session && session->busy();
}

void AgentReach::stop() {
  if (const auto session = narrowed()) session->stop();
}

AgentLaunch plan_chat_launch(const AgentProfile& profile, const SessionScope& session, Approval approval,
                             std::vector<McpServerCommand> servers) {
  SandboxPolicy policy = session.sandbox_policy();
  policy.scope.active_index = policy.scope.primary_index;
  return plan_launch(session.host().agents, profile, policy, approval, std::move(servers));
}

std::vector<std::string> additional_directories(const Scope& scope) {
  std::vector<std::string> directories;
  for (const Root& root : scope.roots) {
    if (&root != &scope.primary() && root.kind != RootKind::repository) directories.push_back(root.path);
  }
  if (scope.boundary.has_relative_path() && scope.boundary != scope.primary().path) {
    directories.push_back(scope.boundary);
  }
  return directories;
}

}  // namespace banyan
