#include "direction/refs/view_refs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/private_git.h"
#include "git/repository.h"

namespace banyan {
namespace {

constexpr std::string_view holding_refs = "refs/banyan/held/";
constexpr std::string_view carrying_reason = "banyan: from the direction ";

std::string holding_prefix(const Direction& direction) { return fmt::format("{}{}/", holding_refs, direction.id); }

std::string rescue_branch(const std::string& branch, const std::string& tip) {
  return fmt::format("{}-inside-{}", branch, tip.substr(0, 8));
}

/// The newest first.
std::vector<std::string> stashed_commits(const Fd& git_dir) {
  std::vector<std::string> commits;
  const std::string log = read_beneath(git_dir, "logs/refs/stash");
  for (const std::string_view line : split(log, '\n')) {
    const auto fields = split(line, ' ');
    if (fields.size() > 1 && is_object_id(fields[1])) commits.emplace(commits.begin(), fields[1]);
  }
  return commits;
}

}  // namespace

std::string checked_out_ref(const Fd& git_dir) {
  const std::string head = read_beneath(git_dir, "HEAD");
  return head.starts_with("ref:") ? std::string(trim(std::string_view(head).substr(4))) : "";
}

bool was_last_moved_inside(const Git& outside, const Worktree& tree) {
  return outside.try_run({"log", "--walk-reflogs", "-1", "--no-show-signature", "--format=%gs", branch_ref(tree), "--"})
      .out.starts_with(carrying_reason);
}

ViewRefs::ViewRefs(const Direction& direction, const Worktree& tree, const fs::path& view)
    : direction_(direction),
      tree_(tree),
      shown_file_(view / "shown.v1"),
      repository_(try_open_canonical(tree.common_dir)),
      private_dir_(try_open_canonical(view / "git")) {
  if (!repository_ || !private_dir_) throw system_error("open the git directory of " + tree.name);
  if (const Fd git_dir = try_open_canonical(tree.git_dir)) head_ = trim(read_beneath(git_dir, "HEAD"));
  for (auto& [name, value] : read_refs(repository_)) {
    if (name.starts_with(holding_prefix(direction))) held_[name] = value;
    const bool mainlines_own = name == "refs/stash" || name.starts_with("refs/bisect/") ||
                               name.starts_with("refs/worktree/") || name.starts_with("refs/rewritten/");
    if (!mainlines_own && !name.starts_with(holding_refs)) real_.emplace_hint(real_.end(), name, std::move(value));
  }
  inside_ = read_refs(private_dir_);
  shown_ = parse_refs(read_file(shown_file_, 256 << 20).value_or(""));
}

void ViewRefs::exchange(const SandboxPolicy& policy, const Tell& tell) {
  rescue_base_branch(policy, tell);
  const Refs before = shown_;
  show_real_refs();
  if (shown_ != before) replace_file(shown_file_, format_refs(shown_));
  const std::string carried = value_of(shown_, branch_ref(tree_));
  carry_branch(policy, tell);
  if (value_of(shown_, branch_ref(tree_)) != carried) replace_file(shown_file_, format_refs(shown_));

  std::set<std::string> objects;
  for (const PrivateRef& ref : private_refs()) {
    if (ref.name != "HEAD") objects.insert(ref.commit);
  }
  hold(std::move(objects), policy);
}

void ViewRefs::carry_branch(const SandboxPolicy& policy, const Tell& tell) {
  const std::string name = branch_ref(tree_);
  const std::string inside = value_of(inside_, name);
  const std::string outside = value_of(real_, name);
  const std::string last = value_of(shown_, name);
  std::string agreed = outside;
  if (is_object_id(inside) && inside != last && inside != outside) {
    agreed = outside == last || outside.empty() ? inside : reconcile(inside, outside, policy, tell);
  }
  if (!is_object_id(agreed)) return;
  if (agreed != outside) {
    if (checked_out_ref(repository_) == name) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} is checked out in {} too", tree_.branch, tree_.mainline.string()));
    }
    const RefUpdate update(policy.directories, tree_.common_dir, {name});
    carrying_git(tree_, policy)
        .run({"update-ref", "--no-deref", "--create-reflog", "-m", std::string(carrying_reason) + direction_.name, name,
              agreed, outside});
    real_[name] = agreed;
  }
  if (agreed == inside || move_loose_ref(name, agreed)) shown_[name] = agreed;
}

/// Both sides have moved the branch. They share the index and the files, so neither choice changes a file.
std::string ViewRefs::reconcile(const std::string& inside, const std::string& outside, const SandboxPolicy& policy,
                                const Tell& tell) {
  const Git git = carrying_git(tree_, policy);
  const std::string base(trim(git.try_run({"merge-base", "--end-of-options", inside, outside}).out));
  if (base == outside) return inside;
  if (base == inside) return outside;
  const std::string rescue = rescue_branch(tree_.branch, inside);
  const RefUpdate update(policy.directories, tree_.common_dir, {"refs/heads/" + rescue});
  git.run({"update-ref", "--no-deref", "refs/heads/" + rescue, inside});
  real_["refs/heads/" + rescue] = inside;
  show_real_refs();
  tell(
      fmt::format("warning: in {}, {} moved both inside and outside the sandbox. It follows the outside, and the "
                  "commits made inside are on the branch {}. No file has changed.",
                  tree_.name, tree_.branch, rescue));
  return outside;
}

/// Two projects may be worktrees of one repository.
bool ViewRefs::is_carried(const std::string& name) const {
  return name.starts_with("refs/heads/") && std::ranges::any_of(direction_.worktrees, [&](const Worktree& tree) {
           return tree.common_dir == tree_.common_dir && name == branch_ref(tree);
         });
}

bool ViewRefs::stays_private(const std::string& name) const {
  const std::string inside = value_of(inside_, name);
  const std::string last = value_of(shown_, name);
  if (inside.empty()) return false;
  if (head_ == "ref: " + name && !real_.contains(name)) return true;
  if (inside == last) return false;
  if (name.starts_with("refs/remotes/")) return value_of(real_, name) == last;
  // The mainline's branch means the same on both sides.
  return head_ == "ref: " + name || name != "refs/heads/" + tree_.base_branch;
}

/// The mainline's branch is about to be put back, which would leave the commits made on it inside without a ref.
void ViewRefs::rescue_base_branch(const SandboxPolicy& policy, const Tell& tell) {
  const std::string name = "refs/heads/" + tree_.base_branch;
  const std::string inside = value_of(inside_, name);
  if (!is_object_id(inside) || inside == value_of(shown_, name) || is_carried(name) || stays_private(name)) return;

  std::string revisions = inside + '\n';
  for (const auto& [other, tip] : inside_) {
    if (other != name && other.starts_with("refs/heads/") && is_object_id(tip)) revisions += '^' + tip + '\n';
  }
  const ProcessResult stranded =
      carrying_git(tree_, policy)
          .try_run({"rev-list", "-1", "--ignore-missing", "--stdin", "--not", "--branches", "--remotes"},
                   {.input = revisions});
  if (stranded.status == 0 && stranded.out.empty()) return;

  const std::string rescue = rescue_branch(tree_.base_branch, inside);
  move_loose_ref("refs/heads/" + rescue, inside);
  tell(
      fmt::format("warning: in {}, {} was moved inside the sandbox, and is put back. The commits made on it are on the "
                  "branch {} there.",
                  tree_.name, tree_.base_branch, rescue));
}

void ViewRefs::show_real_refs() {
  std::set<std::string> changed;
  for (const Refs* refs : {&real_, &inside_}) {
    for (const auto& entry : *refs) {
      const std::string& name = entry.first;
      if (value_of(real_, name) != value_of(inside_, name) && !is_carried(name) && !stays_private(name)) {
        changed.insert(name);
      }
    }
  }
  if (!changed.empty()) {
    LockedGitFile file(private_dir_, "packed-refs");
    Refs packed = parse_refs(file.read());
    for (const std::string& name : changed) {
      packed.erase(name);
      if (const std::string value = value_of(real_, name); is_object_id(value)) packed[name] = value;
    }
    file.commit(format_refs(packed));
    const Refs loose = read_loose_refs(private_dir_);
    for (const std::string& name : changed) {
      const std::string value = value_of(real_, name);
      if (loose.contains(name) || value.starts_with("ref: ")) {
        move_loose_ref(name, value);
      } else {
        inside_[name] = value;
      }
    }
  }
  Refs shown = real_;
  std::erase_if(shown, [&](const auto& entry) { return is_carried(entry.first); });
  std::erase_if(shown_, [&](const auto& entry) { return !is_carried(entry.first); });
  shown_.merge(shown);
}

/// False if git has moved it meanwhile.
bool ViewRefs::move_loose_ref(const std::string& name, const std::string& to) {
  LockedGitFile file(private_dir_, name);
  const std::string present(trim(file.read()));
  const bool readable = is_object_id(present) || present.starts_with("ref: refs/");
  if (readable && present != value_of(inside_, name)) return false;
  file.commit(to.empty() ? "" : to + '\n');
  inside_[name] = to;
  return true;
}

std::vector<PrivateRef> ViewRefs::private_refs() const {
  std::vector<PrivateRef> found;
  if (is_object_id(head_)) found.push_back({"HEAD", head_});
  for (const auto& [name, value] : inside_) {
    if (!is_object_id(value) || name == "refs/stash" || name.starts_with("refs/remotes/")) continue;
    if (value != value_of(real_, name) && value != value_of(shown_, name)) found.push_back({name, value});
  }
  std::erase_if(found, [&](const PrivateRef& ref) {
    return std::ranges::any_of(real_, [&](const auto& entry) { return entry.second == ref.commit; });
  });
  int number = 0;
  for (const std::string& commit : stashed_commits(private_dir_)) {
    found.push_back({fmt::format("stash@{{{}}}", number++), commit});
  }
  return found;
}

void ViewRefs::hold(std::set<std::string> objects, const SandboxPolicy& policy) const {
  std::string steps;
  std::vector<std::string> refs;
  for (const auto& [name, object] : held_) {
    if (objects.erase(object) == 0) steps += fmt::format("delete {}\n", refs.emplace_back(name));
  }
  for (const std::string& object : objects) {
    steps += fmt::format("update {} {}\n", refs.emplace_back(holding_prefix(direction_) + object), object);
  }
  if (refs.empty()) return;
  const RefUpdate update(policy.directories, tree_.common_dir, refs);
  carrying_git(tree_, policy).run({"update-ref", "--no-deref", "--stdin"}, {.input = steps});
}

}  // namespace banyan
