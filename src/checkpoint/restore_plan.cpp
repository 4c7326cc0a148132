#include "checkpoint/restore_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "checkpoint/on_disk.h"
#include "checkpoint/stored_tree.h"

namespace banyan {
namespace {

/// Plans one root.
class RootPlanner {
 public:
  RootPlanner(TreeReader& trees, const Scope& scope, const CapturedRoot& root, RestorePlan& plan)
      : trees_(trees), scope_(scope), root_(root), present_(top_entry(root)), plan_(plan) {}

  /// Adds a transition's changes on top of those planned so far.
  void add(const CapturedRoot& start, const CapturedRoot& target, const PathSelection& selection) {
    starts_.push_back(top_entry(start));
    targets_.push_back(top_entry(target));
    const auto visit = [&](const std::string& path, const StoredEntry& from, const StoredEntry& to) {
      const fs::path absolute = root_.path / path;
      return selection.holds(absolute) ? consider(path, from.version(), to.version()) : selection.reaches(absolute);
    };
    for_each_difference(trees_, starts_.back(), targets_.back(), visit);
  }

  void finish() {
    provide_directories();
    spare_occupied_directories();
    for (const auto& [path, step] : steps_) {
      const bool comes_or_goes = !step.before.exists() || !step.after.exists();
      const auto next = steps_.lower_bound(path + '/');
      const bool has_steps_inside = next != steps_.end() && next->first.starts_with(path + '/');
      (comes_or_goes && has_steps_inside ? plan_.directories : plan_.steps).push_back(step);
    }
  }

 private:
  FileChange change(const std::string& path, const FileVersion& before, const FileVersion& after) const {
    return {root_.name, root_.path, path, before, after};
  }

  void skip(const std::string& path, std::string cause) {
    if (given_up_.insert(path).second) plan_.skipped.push_back({root_.name + ':' + path, std::move(cause)});
  }

  void refuse(const std::string& path, const FileVersion& present, const FileVersion& wanted) {
    given_up_.insert(path);
    plan_.conflicts.push_back(change(path, present, wanted));
    steps_.erase(path);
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
    if (is_out_of_sight(from.kind, to.kind) || given_up_.contains(path)) return false;
    if (!to.is_covered()) {
      skip(path, fmt::format("the checkpoint does not hold it, since it was {}", name_of(to.kind)));
      return false;
    }
    const auto planned = steps_.find(path);
    const FileVersion original = planned != steps_.end() ? planned->second.before : present_version(path, to);
    const FileVersion present = planned != steps_.end() ? planned->second.after : original;
    if (from.kind == EntryKind::ignored && (!present.exists() || present.is_directory())) from = present;
    if (from == to || present == to) return true;
    if (!present.is_covered() && (present.kind != EntryKind::too_large || !from.is_covered())) {
      skip(path, fmt::format("Banyan has no copy of it as it is now, since it is {}", name_of(present.kind)));
      return false;
    }
    if (present.is_directory() && to.is_directory() && !from.is_directory()) return true;
    const bool unchanged = present == from || (present.is_directory() && from.is_directory() && !to.is_directory());
    if (!unchanged) {
      refuse(path, original, to);
    } else if (original == to) {
      steps_.erase(path);
    } else {
      steps_.insert_or_assign(path, change(path, original, to));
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
    if (const auto step = steps_.find(parent); step != steps_.end()) {
      if (step->second.after.is_directory()) return true;
      if (step->second.after.exists()) return false;
      // One transition takes it away, and another puts something into it.
      const bool stands = step->second.before.is_directory();
      if (stands) steps_.erase(step);
      return stands && provide_parent(parent);
    }
    FileVersion wanted;
    for (const StoredEntry& target : targets_) {
      if (const auto version = trees_.find(target, parent).version(); version.is_directory()) wanted = version;
    }
    const FileVersion present = present_version(parent, wanted);
    if (present.exists()) return present.is_directory();
    if (!wanted.is_directory() || !provide_parent(parent)) return false;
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
      const FileChange step = steps_.at(path);
      const bool came_since = trees_.find(starts_.front(), path + '/' + staying->name).kind == EntryKind::absent;
      if (step.after.exists() && is_covered(staying->kind) && came_since) {
        refuse(path, step.before, step.after);
      } else if (step.after.exists() || !is_covered(staying->kind)) {
        skip(path, "it holds " + staying->name + ", which stays");
      }
      steps_.erase(path);
    }
  }

  TreeReader& trees_;
  const Scope& scope_;
  const CapturedRoot& root_;
  const StoredEntry present_;
  RestorePlan& plan_;
  StoredEntries starts_;
  StoredEntries targets_;
  std::set<std::string> given_up_;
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
                         const std::vector<Transition>& transitions, const PathSelection& selection) {
  const Checkpoint& from = transitions.front().from;
  const Checkpoint& to = transitions.back().to;
  RestorePlan plan{present};
  TreeReader trees(objects);
  for (const CapturedRoot& target : to.roots) {
    const CapturedRoot* start = from.root_at(target.path);
    const CapturedRoot* root = present.root_at(target.path);
    if (!selection.reaches(target.path)) continue;
    if (start != nullptr && root != nullptr) {
      RootPlanner planner(trees, scope, *root, plan);
      for (const Transition& transition : transitions) {
        const CapturedRoot* first = transition.from.root_at(target.path);
        const CapturedRoot* last = transition.to.root_at(target.path);
        if (first != nullptr && last != nullptr) planner.add(*first, *last, selection);
      }
      planner.finish();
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
