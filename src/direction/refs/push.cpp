#include "direction/refs/push.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/private_git.h"
#include "git/hooks.h"
#include "sandbox/plan.h"
#include "sandbox/trusted_path.h"

namespace banyan {
namespace {

constexpr const char* scratch_remote = "banyan-push";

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

/// Empty unless the URL names a directory of this machine.
fs::path local_remote(std::string_view url, const Worktree& tree, const Caller& caller) {
  if (url.starts_with("file://")) return url.substr(std::min(url.find('/', 7), url.size()));
  if (url.find(':') < url.find('/')) return {};
  return url.starts_with("~/") ? caller.absolute(url) : tree.mainline / url;
}

/// A remote on this machine runs its own hooks, as the user.
std::string checked_url(std::string_view url, const Direction& direction, const Worktree& tree,
                        const SandboxPolicy& policy) {
  const fs::path local = local_remote(url, tree, policy.caller);
  if (local.empty()) return std::string(url);
  std::vector<fs::path> untrusted = untrusted_paths(policy);
  untrusted.push_back(direction.directory.parent_path());
  for (const Worktree& each : direction.worktrees) untrusted.push_back(each.common_dir);
  MountTable table({}, std::move(untrusted));
  const auto real = table.resolve(normal_path(local));
  if (!real || !table.is_trusted(*real)) {
    throw Error(
        ErrorKind::refused,
        fmt::format("sessions can write the remote at {}, so its hooks are not trusted. Push it yourself", url));
  }
  return url.starts_with("file://") ? "file://" + real->string() : real->string();
}

/// Git with `scratch` for the repository's config and hooks. Naming the real git directory too lets the user's
/// `includeIf "gitdir:..."` choose credentials as usual.
Git unconfined_git(const Push& push, const fs::path& scratch, const SandboxPolicy& policy) {
  const fs::path& repository = push.tree->common_dir;
  private_directory(scratch / "refs");
  fs::create_directory_symlink(repository / "lfs", scratch / "lfs");
  replace_file(scratch / "config", fmt::format("[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = {}\n",
                                               push.commit.size() == 64 ? "sha256" : "sha1"));
  if (const auto shallow = read_file(repository / "shallow")) replace_file(scratch / "shallow", *shallow);
  std::vector<std::string> settings{"-c", "protocol.ext.allow=never"};
  for (const std::string& url : push.urls) {
    settings.insert(settings.end(), {"-c", fmt::format("remote.{}.url={}", scratch_remote, url)});
  }
  const Environment places{{"PATH", trusted_search_path(policy)},
                           {"GIT_DIR", repository},
                           {"GIT_COMMON_DIR", scratch},
                           {"GIT_WORK_TREE", private_directory(scratch / "empty")},
                           {"GIT_OBJECT_DIRECTORY", repository / "objects"}};
  return {scratch / "empty", policy.caller, [settings, places](Command command, const RunOptions& options) {
            command.argv.insert(command.argv.begin() + 1, settings.begin(), settings.end());
            for (const auto& [name, value] : places) command.env[name] = value;
            return run_process(command, options);
          }};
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
    for (const auto url : split(urls, '\n')) push.urls.push_back(checked_url(url, direction, tree, policy));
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
  const fs::path scratch = private_directory(policy.directories.runtime / "push" / new_id('t'));
  const ScopeExit clean([&] {
    std::error_code left_behind;
    fs::remove_all(scratch, left_behind);
  });
  const Git git = without_hooks(unconfined_git(push, scratch, policy));
  const RunOptions options{.timeout = std::chrono::hours(1), .stop = stop};

  // This is what the pre-push hook of Git LFS would do.
  if (!entries_of_type(tree.common_dir / "lfs/objects", fs::file_type::directory).empty()) {
    const ProcessResult upload = git.try_run({"lfs", "push", scratch_remote, push.commit}, options);
    if (upload.status != 0) {
      push.outcome = PushOutcome::failed;
      push.detail = fmt::format("its LFS files could not be sent: {}", trim(upload.out + upload.err));
      return;
    }
  }
  std::vector<std::string> arguments{"push", "--porcelain", "--no-verify", "--no-follow-tags",
                                     "--recurse-submodules=no"};
  if (force) arguments.push_back(fmt::format("--force-with-lease={}:{}", branch_ref(tree), push.last_seen));
  arguments.insert(arguments.end(), {scratch_remote, push.commit + ':' + branch_ref(tree)});
  read_push_result(push, git.try_run(arguments, options));
  if (push.went_wrong()) return;
  carrying_git(tree, policy).run({"update-ref", "-m", "update by push", tracking_ref(push), push.commit});
}

}  // namespace banyan
