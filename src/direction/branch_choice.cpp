#include "direction/branch_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/error.h"
#include "base/mapped.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/plain_refs.h"
#include "direction/start_point.h"
#include "git/head_file.h"
#include "git/refs.h"
#include "git/repository.h"
#include "workspace/names.h"

namespace banyan {
namespace {

/// Its commit, and its branch unless it is detached. There is no commit before the first.
std::pair<std::string, std::string> checked_out_in(const Git& git, const Worktree& tree) {
  constexpr std::string_view on_branch = "ref: refs/heads/";
  const auto repository = repository_at(tree.mainline);
  const auto commit = repository ? head_from_files(*repository) : std::nullopt;
  if (!commit) return {commit_at(git, "HEAD"), current_branch(git)};
  const std::string head(trim(read_git_file(repository->git_dir / "HEAD")));
  return {*commit, head.starts_with(on_branch) ? head.substr(on_branch.size()) : ""};
}

/// Those whose names begin with the same component as the worktree's.
std::vector<std::string> neighbouring_branches(const Git& git, const Worktree& tree) {
  const std::string top = "refs/heads/" + tree.branch.substr(0, tree.branch.find('/'));
  if (const auto refs = plain_refs_at(tree.common_dir, top))
    return mapped(*refs, [](const auto& ref) { return short_ref_name(ref.first); });
  const std::string listing = git.run({"for-each-ref", "--format=%(refname:lstrip=2)", top});
  return mapped(split(listing, '\n'), [](std::string_view name) { return std::string(name); });
}

bool is_branch_name(const Git& git, const std::string& name) {
  const auto is_plain = [](std::string_view part) {
    return !part.empty() && std::ranges::all_of(part, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
    });
  };
  if (name.empty() || name.starts_with('-') || name.ends_with('/') || name == "HEAD") return false;
  return std::ranges::all_of(split(name, '/'), is_plain) ||
         git.try_run({"check-ref-format", "refs/heads/" + name}).status == 0;
}

}  // namespace

void BranchChoice::choose_base(const Git& git, Worktree& tree) {
  std::tie(tree.base_commit, tree.base_branch) = checked_out_in(git, tree);
  if (tree.base_commit.empty()) {
    throw Error(ErrorKind::refused, fmt::format("{} has no commit to start from", tree.name),
                "Make a first commit, or leave it out by naming the others with --only.");
  }
  if (!request_.from.empty() && start_elsewhere(tree)) return;
  if (tree.base_branch.empty()) {
    notices_.push_back(fmt::format("{} is on no branch, so the direction starts from its commit {:.10}.", tree.name,
                                   tree.base_commit));
  }
}

bool BranchChoice::start_elsewhere(Worktree& tree) {
  const StartPoint start = find_start_point(direction_, tree, request_.from, policy_, request_.stop);
  if (start.commit.empty() || start.is_stand_in) {
    notices_.push_back(fmt::format("{} has no {}, so it starts from {}.", tree.name, request_.from,
                                   start.is_stand_in ? start.upstream.name() : "what is checked out"));
  }
  if (start.commit.empty()) return false;
  start_found_ = true;
  tree.base_commit = start.commit;
  if (!start.branch.empty()) tree.base_branch = start.branch;
  // A merge needs a local branch to go into.
  if (!start.upstream.commit.empty() && make_following_branch(tree, start.upstream, policy_))
    notices_.push_back(
        fmt::format("{} now has a branch {}, which follows {}.", tree.name, start.branch, start.upstream.name()));
  return true;
}

void BranchChoice::require_start_found() const {
  if (request_.from.empty() || start_found_) return;
  throw Error(
      ErrorKind::not_found, "no project has " + printable(request_.from),
      "--from takes a remote that has a default branch, a remote's branch such as origin/main, or any revision.");
}

void BranchChoice::choose_branch(const Git& git, Worktree& tree) {
  if (request_.branch.empty()) {
    tree.branch = new_branch_name(git);
  } else if (!is_branch_name(git, request_.branch)) {
    throw Error(ErrorKind::usage, printable(request_.branch) + " is no name that git allows for a branch");
  } else if (take_users_branch(git, tree)) {
    return;
  } else {
    tree.branch = request_.branch;
    notices_.push_back(fmt::format("{} has no branch {}, so it gets a new one.", tree.name, tree.branch));
  }
  require_free(git, tree);
}

bool BranchChoice::take_users_branch(const Git& git, Worktree& tree) {
  const std::string& branch = request_.branch;
  if (branch_tip(git, branch).empty()) {
    RemoteBranch shared{usual_remote(git), branch};
    shared.commit = commit_at(git, shared.tracking_ref());
    if (shared.commit.empty()) return false;
    make_following_branch(tree, shared, policy_);
    notices_.push_back(fmt::format("{} goes on from {}.", tree.name, shared.name()));
  }
  if (const std::string holder = holder_of_branch(git, branch); !holder.empty()) {
    throw Error(ErrorKind::refused, fmt::format("{} of {} is checked out at {}", branch, tree.name, holder),
                "Git gives a branch to one worktree at a time. Switch that one to another branch first.");
  }
  tree.branch = branch;
  tree.own_branch = false;
  const std::string shared_commit = answer_of(git, {"merge-base", tree.base_commit, branch_ref(tree)});
  if (!shared_commit.empty()) tree.base_commit = shared_commit;
  return true;
}

std::string BranchChoice::new_branch_name(const Git& git) const {
  const std::string pattern = policy_.settings.text("directions.branch").value_or("banyan/{name}");
  std::string plain = typeable_name(request_.name);
  std::ranges::replace(plain, '.', '-');
  for (const std::string& name : {request_.name, plain}) {
    std::string branch = boost::replace_all_copy(pattern, "{user}", variable(policy_.caller.env, "USER"));
    boost::replace_all(branch, "{name}", name);
    if (pattern.find("{name}") != std::string::npos && is_branch_name(git, branch)) return branch;
  }
  throw Error(ErrorKind::failed, fmt::format("the setting directions.branch, \"{}\", gives no branch name", pattern),
              "It needs {name}, and may have {user}, as in \"{user}/{name}\".");
}

void BranchChoice::require_free(const Git& git, const Worktree& tree) const {
  for (const std::string& other : neighbouring_branches(git, tree)) {
    if (other == tree.branch) {
      throw Error(ErrorKind::refused, fmt::format("{} already has a branch named {}", tree.name, other),
                  fmt::format("Choose another name, or go on with that branch by `--branch {}`.", shell_word(other)));
    }
    if (tree.branch.starts_with(other + '/') || other.starts_with(tree.branch + '/')) {
      throw Error(
          ErrorKind::refused,
          fmt::format("{} has a branch named {}, beside which git cannot keep {}", tree.name, other, tree.branch),
          request_.branch.empty() ? "Rename that branch, or work on one of your own with --branch."
                                  : "Rename that branch, or choose another name.");
    }
  }
}

}  // namespace banyan
