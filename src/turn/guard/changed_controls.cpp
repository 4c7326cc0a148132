#include "turn/guard/changed_controls.h"

#include <algorithm>

#include "checkpoint/stored_git.h"
#include "sandbox/backend.h"
#include "sandbox/plan.h"
#include "session/session_scope.h"
#include "turn/guard/aside_store.h"
#include "turn/guard/control_search.h"

namespace banyan {
namespace {

/// Says what a session's sandbox lets it write. It is planned only if a path raises the question.
class Reach {
 public:
  Reach(const SessionScope& session, const Baseline& baseline) : session_(session), known_(baseline.long_known) {}

  bool includes(const fs::path& path) {
    const Root* root = session_.scope().owner(path);
    const bool is_in_root = root != nullptr && root->writable;
    // A sandbox that was planned before a repository or a folder of hooks was there does not protect it.
    fs::path known = path;
    while (known.has_relative_path() && !known_.contains(known)) known = known.parent_path();
    if (is_in_root && !known.has_relative_path()) return true;
    const auto writes = [](const Mount& mount) { return mount.kind == MountKind::write && mount.shows_host(); };
    if (!mounts_) plan();
    if (is_landlock_) {
      return std::ranges::any_of(*mounts_,
                                 [&](const Mount& mount) { return writes(mount) && is_within(path, mount.path); });
    }
    const Mount* mount = covering_mount(*mounts_, path);
    return mount != nullptr && (writes(*mount) || (is_in_root && !is_within(known, mount->path)));
  }

 private:
  void plan() {
    const SandboxPolicy policy = session_.sandbox_policy();
    is_landlock_ = sandbox_backend(policy).is_landlock();
    mounts_ = plan_sandbox(policy, policy.caller.env, is_landlock_).mounts;
  }

  const SessionScope& session_;
  const std::set<fs::path>& known_;
  std::optional<std::vector<Mount>> mounts_;
  bool is_landlock_ = false;
};

FileVersion captured_control(Checkpoints& checkpoints, const Checkpoint& checkpoint, const fs::path& path) {
  TreeReader trees(checkpoints.objects());
  const StoredGit git(trees, checkpoint);
  return git.directory_around(path).empty() ? checkpoints.version_in(checkpoint, path) : git.entry(path).version();
}

/// Moves `before` past what others changed, as far as the turn had not changed the file by then.
void pass_gaps(Checkpoints& checkpoints, const std::vector<Transition>& gaps, Timestamp since, ChangedControl& change) {
  const auto with_content = [&](const FileVersion& version) {
    return ControlVersion{version.kind, version.has_content() ? version.mode : 0, checkpoints.content(version)};
  };
  for (const auto& [from, to] : gaps) {
    const FileVersion was = captured_control(checkpoints, from, change.path);
    const FileVersion is = captured_control(checkpoints, to, change.path);
    if (to.created_at < since || was == is || with_content(is) == change.before) continue;
    if (with_content(was) == change.before && is.is_covered()) {
      change.before = with_content(is);
    } else {
      change.is_unsure = true;
    }
  }
}

}  // namespace

std::vector<ChangedControl> changed_controls(const SessionScope& session, const Baseline& baseline,
                                             const Controls& present, const Authorship& authorship) {
  const auto& earlier = baseline.controls.files;
  std::vector<ChangedControl> changes;
  for (const auto& [path, control] : earlier) {
    ChangedControl change{path, control, control.version};
    const auto found = present.files.find(path);
    change.now.version = found != present.files.end() ? found->second.version : read_control(path);
    if (change.now.version != change.before) changes.push_back(std::move(change));
  }
  for (const auto& [path, control] : present.files) {
    if (earlier.contains(path)) continue;
    const bool was_unseen = std::ranges::any_of(
        baseline.controls.unsearched, [&found = path](const fs::path& folder) { return is_within(found, folder); });
    if ((was_unseen || control.is_named) && !has_changed_since(path, baseline.started_at)) continue;
    changes.push_back({path, control});
  }
  if (changes.empty()) return changes;

  const auto written = AsideStore(session.host().database).written_since(baseline.started_at);
  for (ChangedControl& change : changes) {
    const auto own = written.find(change.path);
    if (own != written.end()) change.before = own->second.version;
    pass_gaps(session.host().checkpoints, authorship.gaps, own != written.end() ? own->second.time : 0, change);
    change.is_unsure =
        change.is_unsure || authorship.is_unsure || has_changed_since(change.path, authorship.sure_until);
  }
  Reach reach(session, baseline);
  std::erase_if(changes, [&](const ChangedControl& change) {
    return change.before == change.now.version || !reach.includes(change.path);
  });
  return changes;
}

}  // namespace banyan
