#include "direction/missing_objects.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/remote_git.h"
#include "direction/worktree_git.h"
#include "git/trees.h"

namespace banyan {
namespace {

struct PartialClone {
  std::string remote;  // empty if it is none
  bool sparse = false;
};

PartialClone partial_clone_of(const std::vector<GitConfigEntry>& config) {
  PartialClone clone;
  for (const auto& [key, value, subsection] : config) {
    if (key == "extensions.partialclone") clone.remote = value;
    if (key == "remote.promisor" && value == "true" && clone.remote.empty()) clone.remote = subsection;
    if (key == "core.sparsecheckout") clone.sparse = value == "true";
  }
  return clone;
}

/// One id a line.
std::string objects_missing_from(const Git& git, const std::string& commit, const std::string& sparse_patterns) {
  std::vector<std::string> arguments{"rev-list", "--objects", "--quiet", "--no-walk", "--missing=print", commit};
  if (!sparse_patterns.empty()) arguments.push_back("--filter=sparse:oid=" + sparse_patterns);
  const std::string listing = git.run(arguments);
  std::string missing;
  for (const std::string_view line : split(listing, '\n')) {
    if (line.starts_with('?')) missing.append(line.substr(1)).push_back('\n');
  }
  return missing;
}

}  // namespace

bool is_partial_clone(const std::vector<GitConfigEntry>& config) { return !partial_clone_of(config).remote.empty(); }

void fetch_missing_objects(const Direction& direction, const Worktree& tree, const std::vector<GitConfigEntry>& config,
                           const SandboxPolicy& policy, const RunOptions& options, const std::string& commit) {
  const PartialClone clone = partial_clone_of(config);
  if (clone.remote.empty()) return;
  const Git inspecting = inspecting_git(policy, tree);
  const std::string tip = commit.empty() ? branch_tip(inspecting, tree.branch) : commit;
  const RemoteGit local(tree, {}, policy);
  const std::string patterns = clone.sparse ? git_line(local.git(), {"hash-object", "-w", "--stdin", "--no-filters"},
                                                       read_git_file(tree.git_dir / "info/sparse-checkout"))
                                            : "";
  const auto fetch = [&](const std::string& needed) {
    // A clone without trees learns only from those which files it lacks.
    for (int round = 0; round < 2; ++round) {
      RunOptions wanted = options;
      wanted.input = objects_missing_from(local.git(), needed, patterns);
      if (wanted.input.empty()) return;
      const std::string url = git_line(inspecting, {"remote", "get-url", "--", clone.remote});
      const RemoteGit remote(tree, {checked_remote_url(url, direction, tree, policy)}, policy);
      const ProcessResult result = remote.git().try_run(
          {"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
           "--recurse-submodules=no", "--filter=blob:none", "--stdin", RemoteGit::remote},
          wanted);
      if (result.status == 0) continue;
      throw Error(ErrorKind::failed,
                  fmt::format("{} is a partial clone that lacks {} of {}, and fetching failed: {}", tree.name,
                              counted(split(wanted.input, '\n').size(), "object"), tree.branch, trim(result.err)),
                  fmt::format("Try again once {} can be reached without a password, or first check the branch out once "
                              "with your own git.",
                              clone.remote));
    }
  };
  fetch(tip);
  try {
    fetch(tree.base_commit);
  } catch (const Error& cause) {
    // Only a merge of files that both sides have changed needs these.
    if (cause.kind() == ErrorKind::cancelled) throw;
  }
}

}  // namespace banyan
