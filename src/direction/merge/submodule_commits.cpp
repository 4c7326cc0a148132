#include "direction/merge/submodule_commits.h"

#include <fmt/format.h>

#include "git/repository.h"

namespace banyan {
namespace {

bool has_commit(const Git& git, const std::string& id) {
  return git.try_run({"cat-file", "-e", id + "^{commit}"}).status == 0;
}

/// Through a pipe, since no sandbox shows both repositories. Returns the submodules that lacked their commit.
std::vector<std::string> copy_submodule_commits(const MergeSide& from, const fs::path& source, const MergeSide& to,
                                                const fs::path& destination, const std::vector<TreeChange>& changes) {
  std::vector<std::string> copied;
  for (const TreeChange& change : changes) {
    if (!change.after.is_submodule()) continue;
    if (!repository_at(source / change.path) || !repository_at(destination / change.path)) continue;
    const Git sender = from.git(source / change.path);
    const Git receiver = to.git(destination / change.path);
    const std::string& id = change.after.id;
    if (!has_commit(receiver, id)) {
      if (!has_commit(sender, id)) continue;
      std::string wanted = id + '\n';
      const auto known = receiver.head_commit();
      if (known && has_commit(sender, *known)) wanted += '^' + *known + '\n';
      receiver.run({"index-pack", "--stdin", "--strict"},
                   {.input = sender.run({"pack-objects", "--quiet", "--revs", "--stdout"}, {.input = wanted})});
      copied.push_back(change.path);
    }
    receiver.run({"update-ref", "refs/banyan/merged/" + id, id});
  }
  return copied;
}

}  // namespace

void require_submodules_reachable(const MergeHost& host, const Worktree& worktree,
                                  const std::vector<TreeChange>& changes) {
  for (const TreeChange& change : changes) {
    if (!change.after.is_submodule() || repository_at(worktree.mainline / change.path)) continue;
    if (!repository_at(worktree.path / change.path)) continue;
    const Git git = host.inside.git(worktree.path / change.path);
    if (git.try_run({"rev-list", "-1", change.after.id, "--not", "--remotes"}).out.empty()) continue;
    throw Error(ErrorKind::refused,
                fmt::format("the submodule {} of {} is at a commit that only the direction has, and the mainline has "
                            "no clone of it to take that",
                            change.path, worktree.name),
                fmt::format("Push the commit from {}, then merge again.", (worktree.path / change.path).string()));
  }
}

void send_submodule_commits(const MergeHost& host, const Worktree& worktree, const std::vector<TreeChange>& changes) {
  for (const std::string& path :
       copy_submodule_commits(host.inside, worktree.path, host.mainline, worktree.mainline, changes)) {
    host.notice(
        fmt::format("Copied the direction's commits in the submodule {} of {} to the mainline's clone. Push "
                    "them before you push {}.",
                    path, worktree.name, worktree.name));
  }
}

void receive_submodule_commits(const MergeHost& host, const Worktree& worktree,
                               const std::vector<TreeChange>& changes) {
  copy_submodule_commits(host.mainline, worktree.mainline, host.inside, worktree.path, changes);
}

}  // namespace banyan
