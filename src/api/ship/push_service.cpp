#include "api/ship/push_service.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_target.h"
#include "api/direction/merge_service.h"
#include "api/progress.h"
#include "api/request.h"
#include "api/turn_guard.h"
#include "base/parallel.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/refs/push.h"
#include "direction/refs/ref_exchange.h"
#include "git/trees.h"
#include "repository/commit.h"
#include "repository/commit_customs.h"
#include "repository/direction_standing.h"
#include "repository/own_gits.h"
#include "session/in_direction.h"
#include "session/session.h"
#include "turn/turn.h"

namespace banyan {

namespace {

/// A URL may hold a token.
std::string without_password(std::string url) {
  const auto scheme = url.find("://");
  if (scheme == std::string::npos || !url.starts_with("http")) return url;
  const auto at = url.rfind('@', url.find('/', scheme + 3));
  return at == std::string::npos ? url : url.erase(scheme + 3, at - scheme - 2);
}

ShownPush shown_push(const Push& push) {
  Strings urls;
  std::ranges::transform(push.urls, std::back_inserter(urls), without_password);
  return {push.tree->name, push.tree->branch, push.commit, push.remote, urls, push.outcome, valid_utf8(push.detail)};
}

/// Throws if that cannot be told, unless the user has said that it does not matter.
std::vector<std::string> uncommitted_files(const WorktreeStanding& standing, const PushChoices& given) {
  if (!standing.problem.empty() && !given.committed_only) {
    throw Error(ErrorKind::refused,
                fmt::format("{} may have uncommitted work: {}", standing.tree.name, standing.problem),
                "Nothing was pushed. Put that right, or push the commits alone with --committed-only.");
  }
  return standing.work.files;
}

/// The push runs outside the sandbox, so it would take the code to a host that the session itself may not reach.
void settle_doubt(Request& request, const PushChoices& given, Push& push) {
  if (push.doubt.empty() || push.outcome != PushOutcome::ready) return;
  if (request.interactive() && !given.dry_run) {
    if (is_yes(request.ask(fmt::format("In {}, {}. Push there? [y/N] ", push.tree->name, push.doubt)))) return;
  } else if (!given.remote.empty()) {
    return request.notice(fmt::format("warning: in {}, {}.", push.tree->name, push.doubt));
  }
  push.outcome = PushOutcome::failed;
  push.urls.clear();
  push.detail = fmt::format("{}. If that is right, add --remote {}", push.doubt, shell_word(push.remote));
}

/// In the direction's sandbox, and as a turn, since a hook can write there. Stops at the first that refuses.
void ask_pre_push_hooks(Request& request, const DirectionTarget& target, OwnGits& inside, std::vector<Push>& pushes) {
  const HookOptions options = hook_options(target.inside, request.stop(), request.notifier());
  std::vector<std::pair<Push*, UserHooks>> asked;
  for (Push& push : pushes) {
    if (push.outcome != PushOutcome::ready) continue;
    const Worktree& tree = *push.tree;
    if (directory_stands(tree.path)) {
      if (!commit_customs(target.inside, inside.in(tree.path), tree.path).may_have_hooks) continue;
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

}  // namespace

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

PushReport push_direction(Request& request, const DirectionTarget& target, const PushChoices& given,
                          const std::set<fs::path>& published) {
  const Direction& direction = target.direction;
  require_ready(direction);
  const SandboxPolicy policy = target.mainline.sandbox_policy();
  exchange_refs(direction, policy);
  for (const auto& notice : git_notices(target.inside)) request.notice(notice);
  std::vector<Push> pushes(direction.worktrees.size());
  std::vector<Strings> uncommitted(pushes.size());
  OwnGits mainline(target.mainline);
  OwnGits inside(target.inside);
  side_by_side(pushes.size(), [&](std::size_t at) {
    const Worktree& tree = direction.worktrees[at];
    pushes[at] = plan_push(direction, tree, given.remote, policy);
    if (directory_stands(tree.path) && target.inside.scope().owner(tree.path) != nullptr)
      uncommitted[at] =
          uncommitted_files(request.services().standings.of(mainline, inside, tree, request.stop()), given);
  });
  for (std::size_t at = 0; at < pushes.size(); ++at) {
    const Worktree& tree = direction.worktrees[at];
    Push& push = pushes[at];
    if (push.outcome == PushOutcome::ready && push.commit == push.last_seen && published.contains(tree.path))
      push.outcome = PushOutcome::up_to_date;
    const Strings& files = uncommitted[at];
    if (files.empty()) continue;
    if (given.committed_only) {
      request.notice(fmt::format("warning: {} has uncommitted changes, which are not pushed.", tree.name));
    } else if (!push.went_wrong()) {
      push.outcome = PushOutcome::uncommitted;
      push.detail = some_paths(files);
    }
  }
  for (Push& push : pushes) {
    if (std::ranges::none_of(pushes, &Push::went_wrong)) settle_doubt(request, given, push);
  }

  if (!given.dry_run && !given.no_verify && std::ranges::none_of(pushes, &Push::went_wrong)) {
    ask_pre_push_hooks(request, target, inside, pushes);
  }

  // A push cannot be taken back, so what can be known to fail stops all of them.
  const bool blocked = std::ranges::any_of(pushes, &Push::went_wrong);
  if (!blocked && !given.dry_run) {
    show_progress(request, "pushing " + direction.name);
    direction.for_each_worktree([&](std::size_t at) { carry_out(pushes[at], given.force, policy, request.stop()); });
  }
  PushReport reply{direction.name};
  for (const Push& push : pushes) {
    if (push.went_wrong()) reply.exit_code = 1;
    reply.repositories.push_back(shown_push(push));
  }
  if (std::ranges::count(pushes, PushOutcome::uncommitted, &Push::outcome) > 0) {
    request.notice(fmt::format(
        "Nothing was pushed, since it may be half a change.\nhint: Run `banyan commit -d {} -m TEXT`, or push "
        "the commits alone with --committed-only.",
        shell_word(direction.name)));
  } else if (std::ranges::count(pushes, PushOutcome::refused, &Push::outcome) > 0) {
    request.notice(
        "Nothing was pushed.\nhint: Put that right in the direction, or go past the hooks with --no-verify.");
  } else if (blocked) {
    request.notice("Nothing was pushed.");
  } else if (std::ranges::count(pushes, PushOutcome::rejected, &Push::outcome) > 0) {
    request.notice(fmt::format(
        "hint: If the remote has commits that you lack, `banyan direction sync {}` brings them in. After a rebase or "
        "an amend, --force replaces what you last fetched or pushed.",
        shell_word(direction.name)));
  } else if (reply.exit_code != 0) {
    request.notice(
        "hint: A push uses your global git settings and ssh agent, cannot ask for a password, and ignores the "
        "repository's own settings. Run it again once that is put right; what was pushed stays.");
  }
  return reply;
}

}  // namespace banyan
