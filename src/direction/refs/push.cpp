#include "direction/refs/push.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/private_git.h"
#include "direction/remote_git.h"
#include "git/remotes.h"
#include "sandbox/credentials.h"

namespace banyan {
namespace {

std::string answer_of(const Git& git, const std::vector<std::string>& arguments) {
  const ProcessResult result = git.try_run(arguments);
  return result.status == 0 ? std::string(trim(result.out)) : "";
}

std::string tracking_ref(const Push& push) { return fmt::format("refs/remotes/{}/{}", push.remote, push.tree->branch); }

std::string default_remote(const Git& git, const Worktree& tree) {
  for (const std::string& key :
       {"branch." + tree.branch + ".pushRemote", std::string("remote.pushDefault"), "branch." + tree.branch + ".remote",
        "branch." + tree.base_branch + ".pushRemote", "branch." + tree.base_branch + ".remote"}) {
    if (std::string name = answer_of(git, {"config", "--get", key}); !name.empty() && name != ".") return name;
  }
  const std::string remotes = answer_of(git, {"remote"});
  return !remotes.empty() && remotes.find('\n') == std::string::npos ? remotes : "origin";
}

/// The push runs outside the sandbox, so it would take the code to a host that the session itself may not reach.
void require_users_remote(const Worktree& tree, const std::string& remote) {
  const auto addresses = sessions_addresses_of(tree.common_dir, remote);
  if (addresses.empty()) return;
  throw Error(ErrorKind::refused,
              printable(fmt::format("a session gave the remote {} the address {}. If that is right, add --remote {}",
                                    remote, without_url_logins(join(addresses, ", ")), shell_word(remote))));
}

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
  constexpr std::array<std::string_view, 8> names{"unchanged", "ready",    "up to date", "pushed",
                                                  "forced",    "rejected", "failed",     "refused"};
  return names.at(static_cast<std::size_t>(outcome));
}

Push plan_push(const Direction& direction, const Worktree& tree, const std::string& remote,
               const SandboxPolicy& policy) {
  Push push{&tree};
  try {
    const Git git = carrying_git(tree, policy);
    push.commit = branch_tip(git, tree.branch);
    if (push.commit.empty()) throw Error(ErrorKind::not_found, fmt::format("the branch {} has gone", tree.branch));
    push.remote = remote.empty() ? default_remote(git, tree) : remote;
    push.last_seen = answer_of(git, {"rev-parse", "--quiet", "--verify", tracking_ref(push)});
    const auto is_in = [&](const std::string& other) {
      return git.try_run({"merge-base", "--is-ancestor", push.commit, other}).status == 0;
    };
    if (push.last_seen.empty() && (is_in(tree.base_commit) || is_in("refs/heads/" + tree.base_branch))) {
      push.outcome = PushOutcome::unchanged;
      return push;
    }
    const std::string urls = answer_of(git, {"remote", "get-url", "--push", "--all", "--", push.remote});
    if (urls.empty()) {
      throw Error(ErrorKind::not_found,
                  fmt::format("it has no remote named {}. Add one, or name another with --remote", push.remote));
    }
    if (remote.empty()) require_users_remote(tree, push.remote);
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
  if (push.went_wrong()) return;
  carrying_git(tree, policy).run({"update-ref", "-m", "update by push", tracking_ref(push), push.commit});
}

}  // namespace banyan
