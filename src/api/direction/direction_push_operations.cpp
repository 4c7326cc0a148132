#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/direction/direction_target.h"
#include "api/typed.h"
#include "base/text.h"
#include "direction/refs/push.h"
#include "direction/refs/ref_exchange.h"
#include "session/in_direction.h"
#include "session/session.h"

namespace banyan {

BOOST_DESCRIBE_ENUM(PushOutcome, unchanged, ready, up_to_date, pushed, forced, rejected, failed);

namespace {

/// A URL may hold a token.
std::string without_password(std::string url) {
  const auto scheme = url.find("://");
  if (scheme == std::string::npos || !url.starts_with("http")) return url;
  const auto at = url.rfind('@', url.find('/', scheme + 3));
  return at == std::string::npos ? url : url.erase(scheme + 3, at - scheme - 2);
}

struct ShownPush {
  std::string name;
  std::string branch;
  std::string commit;
  std::string remote;
  Strings urls;
  PushOutcome outcome{};
  std::string detail;
};
BOOST_DESCRIBE_STRUCT(ShownPush, (), (name, branch, commit, remote, urls, outcome, detail));

struct PushReport {
  std::string direction;
  std::vector<ShownPush> repositories;
  int exit_code = 0;
};
BOOST_DESCRIBE_STRUCT(PushReport, (), (direction, repositories));

ShownPush shown_push(const Push& push) {
  Strings urls;
  std::ranges::transform(push.urls, std::back_inserter(urls), without_password);
  return {push.tree->name, push.tree->branch, push.commit, push.remote, urls, push.outcome, valid_utf8(push.detail)};
}

std::string push_text(const PushReport& report) {
  std::string text;
  for (const ShownPush& push : report.repositories) {
    text += fmt::format("{}: {}", push.name, push.outcome == PushOutcome::ready ? "would push" : name_of(push.outcome));
    if (!push.urls.empty()) {
      text += fmt::format(", {} at {} to {} ({})", push.branch, push.commit.substr(0, 8), push.remote,
                          join(push.urls, ", "));
    }
    for (const auto line : split(push.detail, '\n')) text += fmt::format("\n  {}", line);
    text += '\n';
  }
  return text;
}

void warn_of_uncommitted_work(Request& request, const DirectionTarget& target, const Worktree& tree) {
  if (!directory_stands(tree.path) || target.inside.scope().owner(tree.path) == nullptr) return;
  const ProcessResult status =
      target.inside.git(tree.path).try_run({"status", "--porcelain"}, {.stop = request.stop()});
  if (status.status == 0 && status.out.empty()) return;
  request.notice(fmt::format("warning: {} has uncommitted changes, which are not pushed.", tree.name));
}

struct PushArguments : NamedDirection {
  BANYAN_OPTION(std::string, remote, "The remote, if not the one that git's settings name");
  BANYAN_OPTION(bool, force, "Replace the remote branch, unless it has moved since you last fetched or pushed it");
  BANYAN_OPTION(bool, dry_run, "Show what would be pushed where");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(PushArguments, (NamedDirection), (remote, force, dry_run, sandbox));

PushReport push_direction(Request& request, const PushArguments& given) {
  const DirectionTarget target = named_target(request, given.name);
  const Direction& direction = target.direction;
  require_ready(direction);
  const SandboxPolicy policy = target.mainline.sandbox_policy();
  exchange_refs(direction, policy);
  for (const auto& notice : direction_notices(target.inside)) request.notice(notice);
  std::vector<Push> pushes;
  for (const Worktree& tree : direction.worktrees) {
    warn_of_uncommitted_work(request, target, tree);
    pushes.push_back(plan_push(direction, tree, given.remote, policy));
  }

  // A push cannot be taken back, so what can be known to fail stops all of them.
  const bool blocked = std::ranges::any_of(pushes, &Push::went_wrong);
  PushReport reply{direction.name};
  for (Push& push : pushes) {
    if (!blocked && !given.dry_run) carry_out(push, given.force, policy, request.stop());
    if (push.went_wrong()) reply.exit_code = 1;
    reply.repositories.push_back(shown_push(push));
  }
  if (blocked) {
    request.notice("Nothing was pushed.");
  } else if (std::ranges::count(pushes, PushOutcome::rejected, &Push::outcome) > 0) {
    request.notice(
        "hint: If the remote has commits that you lack, fetch them and merge them in the direction. After a rebase or "
        "an amend, --force replaces what you last fetched or pushed.");
  } else if (reply.exit_code != 0) {
    request.notice(
        "hint: A push uses your global git settings and ssh agent, cannot ask for a password, and ignores the "
        "repository's own settings and hooks. Run it again once that is put right; what was pushed stays.");
  }
  return reply;
}

}  // namespace

Operations direction_push_operations() {
  return {
      {.name = "direction.push",
       .effect = Effect::executes,
       .summary = "Push the branch of each changed repository, with your own credentials",
       .handler = handler_of<push_direction, push_text>},
  };
}

}  // namespace banyan
