#include "checkpoint/restore_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "checkpoint/on_disk.h"
#include "checkpoint/stored_tree.h"

namespace banyan {
namespace {

/// Plans one root.
class RootPlanner {
 public:
  RootPlanner(TreeReader& trees, const Scope& scope, const CapturedRoot& root, const CapturedRoot& target,
              RestorePlan& plan)
      : trees_(trees), scope_(scope), root_(root), present_(top_entry(root)), target_(top_entry(target)), plan_(plan) {}

  void run(const CapturedRoot& start, const PathSelection& selection) {
    for_each_difference(trees_, top_entry(start), target_,
                        [&](const std::string& path, const StoredEntry& from, const StoredEntry& to) {
                          const fs::path absolute = root_.path / path;
                          return selection.holds(absolute) ? consider(path, from.version(), to.version())
                                                           : selection.reaches(absolute);
                        });
    provide_directories();
    spare_occupied_directories();
    for (const auto& [path, step] : steps_) {
      const bool implied =
          is_implied(trees_, entry_for(step.before, present_, path), entry_for(step.after, target_, path));
      const auto next = steps_.lower_bound(path + '/');
      const bool has_steps_inside = next != steps_.end() && next->first.starts_with(path + '/');
      (implied && has_steps_inside ? plan_.directories : plan_.steps).push_back(step);
    }
  }

 private:
  StoredEntry entry_for(const FileVersion& version, const StoredEntry& top, const std::string& path) {
    return version.exists() ? trees_.find(top, path) : StoredEntry{};
  }

  FileChange change(const std::string& path, const FileVersion& before, const FileVersion& after) const {
    return {root_.name, root_.path, path, before, after};
  }

  void skip(const std::string& path, std::string cause) {
    plan_.skipped.push_back({root_.name + ':' + path, std::move(cause)});
  }

  /// Of an ignored place only the disk can tell. What is missing there can be brought back, as that destroys nothing.
  FileVersion present_version(const std::string& path, const FileVersion& wanted) {
    FileVersion captured = trees_.find(present_, path).version();
    if (captured.kind != EntryKind::ignored || !wanted.exists()) return captured;
    if (scope_.owner(root_.path / path)->path != root_.path) return {EntryKind::other_root};
    const Place place = Place::of(root_.path, path);
    const FileVersion found = place.version(wanted.size);
    if (found.is_directory() && wanted.is_directory()) return wanted;
    return !found.exists() || found == wanted ? found : captured;
  }

  /// Returns whether to look beneath it.
  bool consider(const std::string& path, FileVersion from, const FileVersion& to) {
    if (is_out_of_sight(from.kind, to.kind)) return false;
    if (!to.is_covered()) {
      skip(path, fmt::format("the checkpoint does not hold it, since it was {}", name_of(to.kind)));
      return false;
    }
    const FileVersion present = present_version(path, to);
    if (from.kind == EntryKind::ignored && (!present.exists() || present.is_directory())) from = present;
    if (from == to || present == to) return true;
    if (!present.is_covered() && (present.kind != EntryKind::too_large || !from.is_covered())) {
      skip(path, fmt::format("Banyan has no copy of it as it is now, since it is {}", name_of(present.kind)));
      return false;
    }
    if (present.is_directory() && to.is_directory() && !from.is_directory()) return true;
    const bool unchanged = present == from || (present.is_directory() && from.is_directory() && !to.is_directory());
    if (unchanged) {
      steps_.emplace(path, change(path, present, to));
    } else {
      plan_.conflicts.push_back(change(path, present, to));
    }
    return unchanged;
  }

  /// A path may be selected without the directories that it needs, or these may have gone since.
  void provide_directories() {
    for (auto step = steps_.begin(); step != steps_.end();) {
      const bool possible = !step->second.after.exists() || provide_parent(step->first);
      if (!possible) skip(step->first, "something else is in the place of its directory");
      step = possible ? std::next(step) : steps_.erase(step);
    }
  }

  bool provide_parent(const std::string& path) {
    const auto slash = path.rfind('/');
    if (slash == std::string::npos) return true;
    const std::string parent = path.substr(0, slash);
    if (steps_.contains(parent)) return true;
    const FileVersion wanted = trees_.find(target_, parent).version();
    const FileVersion present = present_version(parent, wanted);
    if (present.exists()) return present.is_directory();
    if (!provide_parent(parent)) return false;
    steps_.emplace(parent, change(parent, present, wanted));
    return true;
  }

  void spare_occupied_directories() {
    std::vector<std::string> leaving;
    for (const auto& [path, step] : steps_) {
      if (step.before.is_directory() && !step.after.is_directory()) leaving.push_back(path);
    }
    for (const std::string& path : std::views::reverse(leaving)) {
      const StoredEntries& inside = trees_.entries(trees_.find(present_, path));
      const auto staying = std::ranges::find_if(
          inside, [&](const StoredEntry& entry) { return !steps_.contains(path + '/' + entry.name); });
      if (staying == inside.end()) continue;
      if (steps_.at(path).after.exists() || !is_covered(staying->kind)) {
        skip(path, "it holds " + staying->name + ", which stays");
      }
      steps_.erase(path);
    }
  }

  TreeReader& trees_;
  const Scope& scope_;
  const CapturedRoot& root_;
  const StoredEntry present_;
  const StoredEntry target_;
  RestorePlan& plan_;
  std::map<std::string, FileChange> steps_;
};

void note_moved_heads(const CapturedRoot& present, const CapturedRoot& target, std::vector<std::string>& notices) {
  const auto shown = [](const std::string& commit) { return commit.empty() ? "no commit" : commit.substr(0, 10); };
  for (const auto& [prefix, commit] : target.heads) {
    const std::string name = prefix.empty() ? present.name : present.name + ':' + prefix.substr(0, prefix.size() - 1);
    const auto today = present.heads.find(prefix);
    if (today == present.heads.end()) {
      notices.push_back(name + " is no longer a git repository. Only files are restored, not its .git.");
    } else if (today->second != commit) {
      notices.push_back(fmt::format("HEAD has moved in {}, from {} to {}. Only files are restored: commits stay.", name,
                                    shown(commit), shown(today->second)));
    }
  }
}

}  // namespace

RestorePlan plan_changes(const ObjectStore& objects, const Scope& scope, const Checkpoint& present,
                         const Checkpoint& from, const Checkpoint& to, const PathSelection& selection) {
  RestorePlan plan{present};
  TreeReader trees(objects);
  for (const CapturedRoot& target : to.roots) {
    const CapturedRoot* start = from.root_at(target.path);
    const CapturedRoot* root = present.root_at(target.path);
    if (!selection.reaches(target.path)) continue;
    if (start != nullptr && root != nullptr) {
      RootPlanner(trees, scope, *root, target, plan).run(*start, selection);
      note_moved_heads(*root, target, plan.notices);
    } else if (start == nullptr || start->tree != target.tree) {
      plan.notices.push_back(
          fmt::format("{} ({}) is not a writable root here, so it is left alone.", target.name, target.path.string()));
    }
  }
  for (const CapturedRoot& root : from.roots) {
    if (to.root_at(root.path) == nullptr && selection.reaches(root.path)) {
      plan.notices.push_back(fmt::format("The checkpoint does not hold {}, so it is left alone.", root.name));
    }
  }
  return plan;
}

}  // namespace banyan
