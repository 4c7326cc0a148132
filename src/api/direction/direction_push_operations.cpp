#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction/direction_target.h"
#include "api/request.h"
#include "base/text.h"
#include "direction/refs/push.h"
#include "direction/refs/ref_exchange.h"
#include "session/in_direction.h"
#include "session/session.h"

namespace banyan {
namespace {

/// A URL may hold a token.
std::string without_password(std::string url) {
  const auto scheme = url.find("://");
  if (scheme == std::string::npos || !url.starts_with("http")) return url;
  const auto at = url.rfind('@', url.find('/', scheme + 3));
  return at == std::string::npos ? url : url.erase(scheme + 3, at - scheme - 2);
}

std::vector<std::string> shown_urls(const Push& push) {
  std::vector<std::string> urls;
  std::ranges::transform(push.urls, std::back_inserter(urls), without_password);
  return urls;
}

std::string push_text(const Push& push) {
  const bool will_push = push.outcome == PushOutcome::ready;
  std::string text = fmt::format("{}: {}", push.tree->name, will_push ? "would push" : name_of(push.outcome));
  if (!push.urls.empty()) {
    text += fmt::format(", {} at {} to {} ({})", push.tree->branch, push.commit.substr(0, 8), push.remote,
                        join(shown_urls(push), ", "));
  }
  for (const auto line : split(push.detail, '\n')) text += fmt::format("\n  {}", line);
  return text + '\n';
}

void warn_of_uncommitted_work(Request& request, const DirectionTarget& target, const Worktree& tree) {
  if (!directory_stands(tree.path) || target.inside->scope().owner(tree.path) == nullptr) return;
  const ProcessResult status =
      target.inside->git(tree.path).try_run({"status", "--porcelain"}, {.stop = request.stop()});
  if (status.status == 0 && status.out.empty()) return;
  request.notice(fmt::format("warning: {} has uncommitted changes, which are not pushed.", tree.name));
}

Reply push_direction(Request& request) {
  const DirectionTarget target = named_target(request);
  const Direction& direction = target.direction;
  require_ready(direction);
  const SandboxPolicy policy = target.mainline->sandbox_policy();
  exchange_refs(direction, policy);
  for (const auto& notice : direction_notices(*target.inside)) request.notice(notice);
  std::vector<Push> pushes;
  for (const Worktree& tree : direction.worktrees) {
    warn_of_uncommitted_work(request, target, tree);
    pushes.push_back(plan_push(direction, tree, request.text("remote"), policy));
  }

  // A push cannot be taken back, so what can be known to fail stops all of them.
  const bool blocked = std::ranges::any_of(pushes, &Push::went_wrong);
  Reply reply;
  json::array data;
  for (Push& push : pushes) {
    if (!blocked && !request.flag("dry_run")) carry_out(push, request.flag("force"), policy, request.stop());
    if (push.went_wrong()) reply.exit_status = 1;
    reply.text += push_text(push);
    data.push_back(json::object{{"name", push.tree->name},
                                {"branch", push.tree->branch},
                                {"commit", push.commit},
                                {"remote", push.remote},
                                {"urls", to_array(shown_urls(push))},
                                {"outcome", name_of(push.outcome)},
                                {"detail", valid_utf8(push.detail)}});
  }
  if (blocked) {
    request.notice("Nothing was pushed.");
  } else if (std::ranges::count(pushes, PushOutcome::rejected, &Push::outcome) > 0) {
    request.notice(
        "hint: If the remote has commits that you lack, fetch them and merge them in the direction. After a rebase or "
        "an amend, --force replaces what you last fetched or pushed.");
  } else if (reply.exit_status != 0) {
    request.notice(
        "hint: A push uses your global git settings and ssh agent, cannot ask for a password, and ignores the "
        "repository's own settings and hooks. Run it again once that is put right; what was pushed stays.");
  }
  reply.data = json::object{{"direction", direction.name}, {"repositories", std::move(data)}};
  return reply;
}

}  // namespace

Operations direction_push_operations() {
  return {
      {.name = "direction.push",
       .effect = Effect::executes,
       .summary = "Push the branch of each changed repository, with your own credentials",
       .params = {direction_param(),
                  {.name = "remote", .help = "The remote, if not the one that git's settings name"},
                  {.name = "force",
                   .help = "Replace the remote branch, unless it has moved since you last fetched or pushed it",
                   .type = ParamType::flag},
                  {.name = "dry_run", .help = "Show what would be pushed where", .type = ParamType::flag},
                  no_sandbox_param()},
       .handler = push_direction},
  };
}

}  // namespace banyan
