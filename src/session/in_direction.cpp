#include "session/in_direction.h"

#include <fmt/format.h>

#include "base/error.h"
#include "direction/directions.h"
#include "direction/refs/ref_exchange.h"
#include "sandbox/git_views.h"
#include "session/drift.h"
#include "session/sessions.h"

namespace banyan {
namespace {

std::optional<Direction> direction_around(const SessionScope& session) {
  const std::string& id = session.record().direction_id;
  return id.empty() ? std::nullopt : Directions(session.host().database).with_id(id);
}

void tend_session(Session& session) {
  if (session.busy() && staleness(session.record(), session.host().database)) session.stop();
}

}  // namespace

void require_ready(const Direction& direction) {
  if (direction.state != DirectionState::ready) {
    throw Error(ErrorKind::refused, fmt::format("the direction {} is {}", direction.name, name_of(direction.state)),
                "`banyan direction list` shows its progress.");
  }
}

std::vector<std::string> git_notices(const SessionScope& session) try {
  const auto direction = direction_around(session);
  if (direction ? direction->state != DirectionState::ready : !session.record().direction_id.empty()) return {};
  const SandboxPolicy policy = session.sandbox_policy();
  exchange_git(policy);
  auto notices = take_view_notices(policy);
  if (!direction) return notices;
  for (const Worktree& tree : direction->worktrees) {
    const std::string departure = departure_from_branch(tree);
    if (departure.empty()) continue;
    notices.push_back(fmt::format("warning: {} {}. Only what is committed on {} is merged or pushed.", tree.name,
                                  departure, tree.branch));
  }
  return notices;
} catch (const std::exception& cause) {
  return {
      fmt::format("warning: the sandbox's git and the repositories could not be brought in step: {}", cause.what())};
}

std::string describe_direction(const SessionScope& session) {
  const auto direction = direction_around(session);
  if (!direction) return {};
  std::string text = fmt::format(
      "You are in the direction {}: a line of work in git worktrees of its own, which the user merges later. The "
      "projects' own directories are out of reach.\n",
      direction->name);
  if (!direction->goal.empty()) text += fmt::format("Its goal: {}\n", direction->goal);
  for (const Worktree& tree : direction->worktrees) {
    text += fmt::format("- {}: branch {}, from {}\n", tree.name, tree.branch,
                        tree.base_branch.empty() ? tree.base_commit : tree.base_branch);
  }
  text += fmt::format(
      "Stay on these branches: other branches, tags and stashes that you make are not merged.\n"
      "Servers must use the ports {} to {}; $BANYAN_PORT is the first.\n",
      direction->port, direction->port + ports_per_direction - 1);
  for (const Root& root : session.scope().roots) {
    if (!root.writable || !root.mainline_path.empty()) continue;
    text += fmt::format("{} is shared with the mainline and all directions: edits there are live and can collide.\n",
                        root.name);
  }
  return text;
}

void tend_directions(Sessions& sessions) {
  for (const auto& session : sessions.in_memory()) {
    if (session->record().direction_id.empty()) continue;
    try {
      tend_session(*session);
    } catch (const std::exception&) {
      continue;  // The session's next command meets the same failure, and has someone to tell.
    }
  }
}

}  // namespace banyan
