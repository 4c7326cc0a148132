#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/direction/direction_target.h"
#include "api/direction/merge_service.h"
#include "api/progress.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/text.h"
#include "direction/refs/push.h"
#include "direction/refs/ref_exchange.h"
#include "repository/commit.h"
#include "session/in_direction.h"
#include "session/session.h"
#include "turn/turn.h"

namespace banyan {

BOOST_DESCRIBE_ENUM(PushOutcome, unchanged, ready, up_to_date, pushed, forced, rejected, failed, refused);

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

/// In the direction's sandbox, and as a turn, since a hook can write there. Stops at the first that refuses.
void ask_pre_push_hooks(Request& request, const DirectionTarget& target, std::vector<Push>& pushes) {
  const HookOptions options = hook_options(target.inside, request.stop(), request.notifier());
  std::vector<std::pair<Push*, UserHooks>> asked;
  for (Push& push : pushes) {
    if (push.outcome != PushOutcome::ready) continue;
    const Worktree& tree = *push.tree;
    if (directory_stands(tree.path)) {
      UserHooks hooks = hooks_for_push(push, users_git(target.inside, tree.path), tree.path, options);
      if (hooks.has("pre-push")) asked.emplace_back(&push, std::move(hooks));
    } else if (hooks_for_push(push, target.mainline.git(tree.mainline), tree.mainline, options).has("pre-push")) {
      push.outcome = PushOutcome::refused;
      push.detail = "its pre-push hook cannot run, since the worktree has gone";
      return;
    }
  }
  if (asked.empty()) return;
  const auto work = target.inside.begin_work();
  std::optional<Turn> turn;
  begin_with_checkpoint(request, target.inside,
                        [&] { turn.emplace(target.inside, TurnStart{TurnKind::tool, "pre-push hooks"}); });
  for (auto& [push, hooks] : asked) {
    ask_pre_push_hook(*push, hooks);
    if (push->went_wrong()) break;
  }
  if (const std::string changes = describe(turn->finish()); !changes.empty()) request.notice(changes);
}

struct PushArguments : NamedDirection {
  BANYAN_OPTION(std::string, remote, "The remote, if not the one that git's settings name");
  BANYAN_OPTION(bool, force, "Replace the remote branch, unless it has moved since you last fetched or pushed it");
  BANYAN_OPTION(bool, dry_run, "Show what would be pushed where");
  BANYAN_OPTION(bool, no_verify, "Skip the pre-push hooks");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(PushArguments, (NamedDirection), (remote, force, dry_run, no_verify, sandbox));

PushReport push_direction(Request& request, const PushArguments& given) {
  const DirectionTarget target = named_target(request, given.name);
  const Direction& direction = target.direction;
  require_ready(direction);
  const SandboxPolicy policy = target.mainline.sandbox_policy();
  exchange_refs(direction, policy);
  for (const auto& notice : git_notices(target.inside)) request.notice(notice);
  std::vector<Push> pushes;
  for (const Worktree& tree : direction.worktrees) {
    warn_of_uncommitted_work(request, target, tree);
    pushes.push_back(plan_push(direction, tree, given.remote, policy));
  }

  if (!given.dry_run && !given.no_verify && std::ranges::none_of(pushes, &Push::went_wrong)) {
    ask_pre_push_hooks(request, target, pushes);
  }

  // A push cannot be taken back, so what can be known to fail stops all of them.
  const bool blocked = std::ranges::any_of(pushes, &Push::went_wrong);
  PushReport reply{direction.name};
  for (Push& push : pushes) {
    if (!blocked && !given.dry_run) {
      show_progress(request, "pushing " + push.tree->name);
      carry_out(push, given.force, policy, request.stop());
    }
    if (push.went_wrong()) reply.exit_code = 1;
    reply.repositories.push_back(shown_push(push));
  }
  if (std::ranges::count(pushes, PushOutcome::refused, &Push::outcome) > 0) {
    request.notice(
        "Nothing was pushed.\nhint: Put that right in the direction, or go past the hooks with --no-verify.");
  } else if (blocked) {
    request.notice("Nothing was pushed.");
  } else if (std::ranges::count(pushes, PushOutcome::rejected, &Push::outcome) > 0) {
    request.notice(
        "hint: If the remote has commits that you lack, fetch them and merge them in the direction. After a rebase or "
        "an amend, --force replaces what you last fetched or pushed.");
  } else if (reply.exit_code != 0) {
    request.notice(
        "hint: A push uses your global git settings and ssh agent, cannot ask for a password, and ignores the "
        "repository's own settings. Run it again once that is put right; what was pushed stays.");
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
