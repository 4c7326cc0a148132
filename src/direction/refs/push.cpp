#include "direction/refs/push.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/private_git.h"
#include "direction/remote_branches.h"
#include "direction/remote_git.h"
#include "git/remotes.h"
#include "sandbox/credentials.h"

namespace banyan {
namespace {

std::string tracking_ref(const Push& push) { return fmt::format("refs/remotes/{}/{}", push.remote, push.tree->branch); }

void read_push_result(Push& push, const ProcessResult& result) {
  push.outcome = result.status == 0 ? PushOutcome::up_to_date : PushOutcome::failed;
  for (const auto line : split(result.out, '\n')) {
    if (line.size() < 2 || line[1] != '\t') continue;
    if (line[0] == '!') {
      push.outcome = PushOutcome::rejected;
      push.detail = line.substr(line.rfind('\t') + 1);
    } else if (result.status == 0 && line[0] != '=') {
      push.outcome = line[0] == '+' ? PushOutcome::forced : PushOutcome::pushed;
    }
  }
  for (const auto line : split(result.err, '\n')) {
    // A forge answers with a link to open a review.
    const bool wanted = line.starts_with("remote: ") ? trim(line) != "remote:" : push.outcome == PushOutcome::failed;
    if (wanted && !trim(line).empty()) push.detail.append(push.detail.empty() ? "" : "\n").append(trim(line));
  }
  if (result.timed_out) push.detail = "it took too long";
}

}  // namespace

std::string_view name_of(PushOutcome outcome) {
  constexpr std::array<std::string_view, 9> names{"unchanged", "ready",  "up to date", "pushed",     "forced",
                                                  "rejected",  "failed", "refused",    "uncommitted"};
  return names.at(static_cast<std::size_t>(outcome));
}

Push plan_push(const Direction& direction, const Worktree& tree, const std::string& remote,
               const SandboxPolicy& policy) {
  Push push{&tree};
  try {
    const Git git = carrying_git(tree, policy);
    push.commit = commit_in_repository(git, tree, branch_ref(tree));
    if (push.commit.empty()) throw Error(ErrorKind::not_found, fmt::format("the branch {} has gone", tree.branch));
    push.remote = remote.empty() ? push_remote(git, tree) : remote;
    push.last_seen = commit_in_repository(git, tree, tracking_ref(push));
    const auto is_in = [&](const std::string& other) {
      return other == push.commit || git.try_run({"merge-base", "--is-ancestor", push.commit, other}).status == 0;
    };
    if (push.last_seen.empty() && (is_in(tree.base_commit) || is_in("refs/heads/" + tree.base_branch) ||
                                   is_in(tree.base_branch + "@{upstream}"))) {
      push.outcome = PushOutcome::unchanged;
      return push;
    }
    const std::string urls = answer_of(git, {"remote", "get-url", "--push", "--all", "--", push.remote});
    if (urls.empty()) {
      throw Error(ErrorKind::not_found,
                  fmt::format("it has no remote named {}. Add one, or name another with --remote", push.remote));
    }
    push.doubt = sessions_part_in_remote(tree, push.remote);
    for (const auto url : split(urls, '\n')) push.urls.push_back(checked_remote_url(url, direction, tree, policy));
  } catch (const Error& cause) {
    push.outcome = PushOutcome::failed;
    push.detail = cause.what();
  }
  return push;
}

UserHooks hooks_for_push(const Push& push, const Git& git, const fs::path& work_tree, HookOptions options) {
  // LFS's hook would upload from the sandbox, which has no credentials. `carry_out` does that.
  return {git.with({{"GIT_LFS_SKIP_PUSH", "1"}}), work_tree, push.tree->name, std::move(options)};
}

void ask_pre_push_hook(Push& push, const UserHooks& hooks) try {
  const std::string remote_commit = push.last_seen.empty() ? std::string(push.commit.size(), '0') : push.last_seen;
  const std::string update = fmt::format("{0} {1} {0} {2}\n", branch_ref(*push.tree), push.commit, remote_commit);
  for (const std::string& url : push.urls) {
    hooks.require("pre-push", {push.remote, url}, "", push.commit == push.last_seen ? "" : update);
  }
} catch (const HookRefusal& refusal) {
  push.outcome = PushOutcome::refused;
  push.detail = trim(fmt::format("{}\n{}", refusal.what(), refusal.hint()));
}

void carry_out(Push& push, bool force, const SandboxPolicy& policy, const std::stop_token& stop) {
  if (push.outcome != PushOutcome::ready) return;
  const Worktree& tree = *push.tree;
  const RemoteGit remote(tree, push.urls, policy);
  const Git& git = remote.git();
  const RunOptions options{.timeout = std::chrono::hours(1), .stop = stop};

  // This is what the pre-push hook of Git LFS would do.
  if (!entries_of_type(tree.common_dir / "lfs/objects", fs::file_type::directory).empty()) {
    const ProcessResult upload = git.try_run({"lfs", "push", RemoteGit::remote, push.commit}, options);
    if (upload.status != 0) {
      push.outcome = PushOutcome::failed;
      push.detail = fmt::format("its LFS files could not be sent: {}", trim(upload.out + upload.err));
      return;
    }
  }
  std::vector<std::string> arguments{"push", "--porcelain", "--no-verify", "--no-follow-tags",
                                     "--recurse-submodules=no"};
  if (force) arguments.push_back(fmt::format("--force-with-lease={}:{}", branch_ref(tree), push.last_seen));
  arguments.insert(arguments.end(), {RemoteGit::remote, push.commit + ':' + branch_ref(tree)});
  read_push_result(push, git.try_run(arguments, options));
  if (push.outcome == PushOutcome::failed) return;
  const RemoteBranch pushed{push.remote, tree.branch, push.commit};
  // After a rejection the upstream tells a sync where to look. Fetching here would let --force replace unseen commits.
  if (!push.went_wrong()) note_remote_branch(tree, pushed, "update by push", policy);
  const bool has_upstream =
      !answer_of(carrying_git(tree, policy), {"config", "--get", "branch." + tree.branch + ".merge"}).empty();
  if (!has_upstream) set_upstream(tree, tree.branch, pushed, policy);
}

}  // namespace banyan
