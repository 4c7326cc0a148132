#include "direction/refs/ref_exchange.h"

#include <fmt/format.h>

#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/private_git.h"
#include "direction/refs/view_refs.h"
#include "git/state_fingerprint.h"
#include "sandbox/mount_table.h"

namespace banyan {
namespace {

/// What the daemon remembers of one private git directory.
struct ViewMemory {
  std::mutex mutex;
  std::string settled;  // the fingerprint at which there was nothing to exchange
};

ViewMemory& memory_of(const fs::path& view) {
  static std::mutex mutex;
  static std::map<fs::path, ViewMemory> memories;
  const std::lock_guard lock(mutex);
  return memories[view];
}

/// Git moves a ref by renaming, which changes its folder.
void add_ref_folders(StateFingerprint& fingerprint, const fs::path& folder) {
  fingerprint.add(folder);
  for (const fs::path& inner : entries_of_type(folder, fs::file_type::directory)) add_ref_folders(fingerprint, inner);
}

StateFingerprint refs_fingerprint(const Worktree& tree, const fs::path& private_dir) {
  StateFingerprint fingerprint;
  for (const fs::path& git_dir : {tree.common_dir, private_dir}) {
    for (const char* name : {"HEAD", "config", "packed-refs", "shallow"}) fingerprint.add(git_dir / name);
    add_ref_folders(fingerprint, git_dir / "refs");
  }
  fingerprint.add(private_dir / "logs/refs/stash");
  for (const char* name : {"HEAD", "config.worktree"}) fingerprint.add(tree.git_dir / name);
  return fingerprint;
}

std::mutex& notices_mutex() {
  static std::mutex mutex;
  return mutex;
}

/// On disk, since the exchange may happen while nobody looks.
void leave_notice(const Direction& direction, const Directories& directories, std::string notice) {
  const std::lock_guard lock(notices_mutex());
  const fs::path file = private_directory(views_directory(direction, directories)) / "notices";
  const std::string waiting = read_file(file).value_or("");
  notice.push_back('\0');
  if (waiting.find(notice) == std::string::npos) replace_file(file, waiting + notice);
}

void exchange_repository(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy) {
  if (!can_have_view(tree) || entry_type(tree.git_dir) != fs::file_type::directory) return;
  const fs::path view = view_directory(direction, tree, policy.directories);
  ViewMemory& memory = memory_of(view / tree.git_dir.filename());
  const std::lock_guard lock(memory_of(view).mutex);
  const Timestamp started = now();
  const StateFingerprint fingerprint = refs_fingerprint(tree, view / "git");
  if (fingerprint.text() == memory.settled) return;

  refresh_private_git(tree, view / "git");
  ViewRefs(direction, tree, view).exchange(policy, [&](const std::string& notice) {
    leave_notice(direction, policy.directories, notice);
  });
  memory.settled = fingerprint.held_since(started) ? fingerprint.text() : "";
}

}  // namespace

void exchange_refs(const Direction& direction, const SandboxPolicy& policy) {
  std::vector<std::string> failures;
  for (const Worktree& tree : direction.worktrees) {
    try {
      exchange_repository(direction, tree, policy);
    } catch (const Error& cause) {
      failures.push_back(fmt::format("the refs of {} in {} could not be exchanged with its repository: {}", tree.name,
                                     direction.name, cause.what()));
    }
  }
  if (failures.empty()) return;
  throw Error(ErrorKind::failed, join(failures, "; "),
              "The direction keeps its commits, and each command tries again.");
}

std::vector<std::string> take_exchange_notices(const Direction& direction, const Directories& directories) {
  const std::lock_guard lock(notices_mutex());
  const fs::path file = views_directory(direction, directories) / "notices";
  const std::string waiting = read_file(file).value_or("");
  std::error_code none;
  fs::remove(file, none);
  const auto notices = split(waiting, '\0');
  return {notices.begin(), notices.end()};
}

DirectionLayout layout_of(const Direction& direction, const SandboxPolicy& policy) {
  DirectionLayout layout{direction.directory, direction.port};
  for (const Worktree& tree : direction.worktrees) {
    layout.views.push_back(
        {tree.path, tree.mainline, tree.common_dir, tree.git_dir,
         can_have_view(tree) ? view_directory(direction, tree, policy.directories) / "git" : fs::path(),
         branch_ref(tree)});
  }
  layout.exchange_refs = [direction, policy] {
    try {
      exchange_refs(direction, policy);
    } catch (const Error& cause) {
      // The command that is about to start may be the one that repairs it.
      leave_notice(direction, policy.directories, fmt::format("warning: {}. {}", cause.what(), cause.hint()));
    }
  };
  return layout;
}

std::string departure_from_branch(const Worktree& tree) {
  const Fd git_dir = try_open_canonical(tree.git_dir);
  if (!git_dir) return "has lost its git directory";
  if (try_status(git_dir, "rebase-merge") || try_status(git_dir, "rebase-apply")) return "is in the middle of a rebase";
  const std::string branch = checked_out_ref(git_dir);
  if (branch == branch_ref(tree) || !can_have_view(tree)) return {};
  if (!branch.starts_with("refs/heads/")) return "is detached from " + tree.branch;
  return fmt::format("is on the branch {} instead of {}", printable(utf8_prefix(branch.substr(11), 200)), tree.branch);
}

std::vector<PrivateRef> private_refs(const Direction& direction, const Worktree& tree, const Directories& directories) {
  const fs::path view = view_directory(direction, tree, directories);
  const std::lock_guard lock(memory_of(view).mutex);
  if (!entry_exists(view / "git") || !entry_exists(tree.common_dir)) return {};
  return ViewRefs(direction, tree, view).private_refs();
}

void discard_views(const Direction& direction, const SandboxPolicy& policy) {
  for (const Worktree& tree : direction.worktrees) {
    const fs::path view = view_directory(direction, tree, policy.directories);
    const std::lock_guard lock(memory_of(view).mutex);
    if (entry_exists(view / "git") && entry_exists(tree.common_dir)) ViewRefs(direction, tree, view).hold({}, policy);
    fs::remove_all(view);
  }
  fs::remove_all(views_directory(direction, policy.directories));
}

}  // namespace banyan
