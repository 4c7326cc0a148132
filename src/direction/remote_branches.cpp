#include "direction/remote_branches.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/missing_objects.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/private_git.h"
#include "direction/remote_git.h"
#include "git/remotes.h"
#include "git/repository.h"
#include "git/trees.h"
#include "sandbox/credentials.h"

namespace banyan {
namespace {

constexpr std::string_view heads_prefix = "refs/heads/";

/// The remote's git cannot read a reftable, and without some commits the whole history would be sent again.
std::vector<std::string> negotiation_tips(const Git& mainline) {
  const std::string tips = mainline.run(
      {"for-each-ref", "--count=200", "--sort=-committerdate", "--format=%(objectname)", "refs/remotes", "refs/heads"});
  std::vector<std::string> options;
  for (const std::string_view tip : split(tips, '\n')) options.push_back(fmt::format("--negotiation-tip={}", tip));
  return options;
}

Error unreachable_remote(const Worktree& tree, const std::string& remote, const ProcessResult& result) {
  return {
      ErrorKind::failed,
      printable(fmt::format("{} of {} could not be fetched from: {}", remote, tree.name,
                            result.timed_out ? "it took too long" : without_url_logins(std::string(trim(result.err))))),
      "A fetch uses your global git settings and ssh agent, and cannot ask for a password."};
}

}  // namespace

std::string answer_of(const Git& git, const std::vector<std::string>& arguments) {
  const ProcessResult result = git.try_run(arguments);
  return result.status == 0 ? std::string(trim(result.out)) : "";
}

std::string usual_remote(const Git& git) {
  const std::string remotes = answer_of(git, {"remote"});
  return !remotes.empty() && remotes.find('\n') == std::string::npos ? remotes : "origin";
}

RemoteBranch upstream_of(const Git& git, const std::string& branch) {
  const std::string remote = answer_of(git, {"config", "--get", "branch." + branch + ".remote"});
  if (remote.empty() || remote == ".") return {usual_remote(git), branch};
  const std::string ref = answer_of(git, {"config", "--get", "branch." + branch + ".merge"});
  return {remote, ref.starts_with(heads_prefix) ? ref.substr(heads_prefix.size()) : branch};
}

std::string push_remote(const Git& git, const Worktree& tree) {
  std::map<std::string, std::string> settings;
  const std::string listed =
      answer_of(git, {"config", "-z", "--get-regexp", R"(^(branch\..*\.(push)?remote|remote\.pushdefault)$)"});
  for (const std::string_view setting : split(listed, '\0')) {
    if (const std::size_t end = setting.find('\n'); end != std::string::npos)
      settings[std::string(setting.substr(0, end))] = setting.substr(end + 1);
  }
  for (const std::string& key :
       {"branch." + tree.branch + ".pushremote", std::string("remote.pushdefault"), "branch." + tree.branch + ".remote",
        "branch." + tree.base_branch + ".pushremote", "branch." + tree.base_branch + ".remote"}) {
    if (const std::string& name = settings[key]; !name.empty() && name != ".") return name;
  }
  return usual_remote(git);
}

std::string sessions_part_in_remote(const Worktree& tree, const std::string& remote) {
  const auto addresses = sessions_addresses_of(tree.common_dir, remote);
  if (addresses.empty()) return {};
  return printable(
      fmt::format("a session gave the remote {} the address {}", remote, without_url_logins(join(addresses, ", "))));
}

RemoteBranch fetch_branch(const Direction& direction, const Worktree& tree, RemoteBranch wanted,
                          const SandboxPolicy& policy, const std::stop_token& stop) {
  const Git mainline = carrying_git(tree, policy);
  const std::string url = answer_of(mainline, {"remote", "get-url", "--", wanted.remote});
  if (url.empty()) throw Error(ErrorKind::not_found, fmt::format("{} has no remote {}", tree.name, wanted.remote));
  if (const std::string part = sessions_part_in_remote(tree, wanted.remote); !part.empty()) {
    throw Error(ErrorKind::refused, fmt::format("in {}, {}, so Banyan does not fetch from it", tree.name, part),
                "If that address is right, fetch with your own git.");
  }
  const RemoteGit remote(tree, {checked_remote_url(url, direction, tree, policy)}, policy);
  const RunOptions options{.timeout = std::chrono::hours(1), .stop = stop};
  const auto list = [&](const std::string& ref) {
    ProcessResult listed = remote.git().try_run({"ls-remote", "--symref", RemoteGit::remote, ref}, options);
    if (listed.status != 0) throw unreachable_remote(tree, wanted.remote, listed);
    return std::move(listed.out);
  };
  wanted.commit.clear();
  if (wanted.branch.empty()) {
    const std::string listing = list("HEAD");
    const std::string start = fmt::format("ref: {}", heads_prefix);
    if (!listing.starts_with(start)) return wanted;
    wanted.branch = listing.substr(start.size(), listing.find('\t') - start.size());
  }

  const std::string ref = std::string(heads_prefix) + wanted.branch;
  if (mainline.try_run({"check-ref-format", ref}).status != 0)
    throw Error(ErrorKind::usage, printable(wanted.branch) + " is no name that git allows for a branch");
  // A ref that this git wrote would land in the real repository, so the commit is asked for and then fetched by its id.
  const std::string listing = list(ref);
  for (const std::string_view line : split(listing, '\n')) {
    if (line.ends_with('\t' + ref) && !line.starts_with("ref: ")) wanted.commit = line.substr(0, line.find('\t'));
  }
  if (!is_object_id(wanted.commit)) return {wanted.remote, wanted.branch};
  const auto config = parse_git_config(read_git_file(tree.common_dir / "config"));
  std::vector<std::string> arguments{
      "-c",        "fetch.writeCommitGraph=false", "fetch",      "--quiet",
      "--no-tags", "--no-write-fetch-head",        "--no-prune", "--recurse-submodules=no"};
  if (is_partial_clone(config)) arguments.emplace_back("--filter=blob:none");
  std::ranges::move(negotiation_tips(mainline), std::back_inserter(arguments));
  arguments.insert(arguments.end(), {RemoteGit::remote, wanted.commit});
  if (const ProcessResult fetched = remote.git().try_run(arguments, options); fetched.status != 0)
    throw unreachable_remote(tree, wanted.remote, fetched);
  if (!tree.git_dir.empty()) fetch_missing_objects(direction, tree, config, policy, options, wanted.commit);
  return wanted;
}

void note_remote_branch(const Worktree& tree, const RemoteBranch& seen, const std::string& reason,
                        const SandboxPolicy& policy) {
  const RefUpdate update(policy.directories, tree.common_dir, {seen.tracking_ref()});
  carrying_git(tree, policy).run({"update-ref", "-m", reason, seen.tracking_ref(), seen.commit});
}

void set_upstream(const Worktree& tree, const std::string& branch, const RemoteBranch& upstream,
                  const SandboxPolicy& policy) {
  const Git git = carrying_git(tree, policy);
  git.run({"config", "branch." + branch + ".remote", upstream.remote});
  git.run({"config", "branch." + branch + ".merge", std::string(heads_prefix) + upstream.branch});
}

std::optional<RemoteBranch> fetch_teammates_work(const Direction& direction, const Worktree& tree,
                                                 const SandboxPolicy& policy, const std::stop_token& stop) {
  const Git git = carrying_git(tree, policy);
  const bool follows_own_name =
      answer_of(git, {"config", "--get", "branch." + tree.branch + ".merge"}) == branch_ref(tree);
  if (!follows_own_name && answer_of(git, {"for-each-ref", "--count=1", "refs/remotes/*/" + tree.branch}).empty())
    return std::nullopt;
  const RemoteBranch known{push_remote(git, tree), tree.branch};
  const std::string last_seen = commit_at(git, known.tracking_ref());
  if (last_seen.empty() && !follows_own_name) return std::nullopt;
  RemoteBranch found = fetch_branch(direction, tree, known, policy, stop);
  if (found.commit.empty() || is_ancestor(git, found.commit, branch_tip(git, tree.branch))) return std::nullopt;
  // What the branch itself once had was rewritten here on purpose, and must not come back.
  const std::string own_past = answer_of(git, {"rev-list", "--walk-reflogs", branch_ref(tree), "--"});
  const bool is_own_push =
      found.commit == last_seen &&
      answer_of(git, {"log", "--walk-reflogs", "-1", "--format=%gs", known.tracking_ref(), "--"}) == "update by push";
  if (is_own_push || own_past.find(found.commit) != std::string::npos) return std::nullopt;
  return found;
}

std::string fork_point(const Git& mainline, const Git& inside, const Worktree& tree, const std::string& commit) {
  std::vector<std::string> arguments{"merge-base", commit, tree.base_commit};
  if (!tree.base_branch.empty()) {
    for (const std::string& ref : {std::string(heads_prefix) + tree.base_branch, tree.base_branch + "@{upstream}"}) {
      if (std::string tip = answer_of(mainline, {"rev-parse", "--quiet", "--verify", ref}); !tip.empty())
        arguments.push_back(std::move(tip));
    }
  }
  if (arguments.size() == 3) arguments.push_back(commit_at(mainline, "HEAD"));
  const std::string found = answer_of(inside, arguments);
  return found.empty() ? tree.base_commit : found;
}

}  // namespace banyan
