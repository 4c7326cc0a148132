#include "checkpoint/restore/restore_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "checkpoint/on_disk.h"
#include "checkpoint/restore/database_plan.h"
#include "checkpoint/restore/git_plan.h"
#include "checkpoint/restore/oversized_plan.h"
#include "git/line_merge.h"
#include "scope/location.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_merged_file = 32'000'000;
constexpr std::size_t most_named_in_a_notice = 10;

/// Plans one root.
class RootPlanner {
 public:
  RootPlanner(TreeReader& trees, const PlanRequest& request, const CapturedRoot& root, RestorePlan& plan,
              Oversized& oversized)
      : draft_{trees, request, root, plan}, oversized_(draft_, oversized) {}

  /// Adds a transition's changes on top of those planned so far.
  void add(const CapturedRoot& start, const CapturedRoot& target, bool both_hold_all) {
    draft_.starts.push_back(top_entry(start));
    draft_.targets.push_back(top_entry(target));
    databases_.begin_transition();
    DifferenceVisitor visit;
    visit = [&](const std::string& path, const StoredEntry& from, const StoredEntry& to) {
      if (!draft_.request.selection.holds(draft_.root.path / databases_.database_of(path)) &&
          !is_selected_alone(path)) {
        return draft_.request.selection.reaches(draft_.root.path / path);
      }
      if (is_out_of_sight(to, from, both_hold_all) || draft_.given_up.contains(path) || spares(path, from, to))
        return false;
      if (databases_.follows_folded_log(path)) return false;
      if (from.kind != EntryKind::too_large) return consider(path, from.version(), to.version(), is_ignored(from, to));
      const auto held = oversized_.adopt(path, from, to);
      if (held && visit(path, *held, to)) for_each_difference(draft_.trees, *held, to, visit, path + '/');
      return false;
    };
    for_each_difference(draft_.trees, draft_.starts.back(), draft_.targets.back(), visit);
  }

  void finish() {
    oversized_.finish();
    databases_.spare_files_in_use();
    provide_directories();
    spare_occupied_directories();
    for (const auto& [path, step] : draft_.steps) {
      const bool comes_or_goes = !step.before.exists() || !step.after.exists();
      const auto next = draft_.steps.lower_bound(path + '/');
      const bool has_steps_inside = next != draft_.steps.end() && next->first.starts_with(path + '/');
      (comes_or_goes && has_steps_inside ? draft_.plan.directories : draft_.plan.steps).push_back(step);
    }
    std::erase_if(merged_, [&](const std::string& path) { return !draft_.steps.contains(path); });
    note("These were edited since, so only the turn's lines go: {}.", merged_);
    note("Ignored files that came since stay, unless you name them: {}.", spared_);
  }

 private:
  void note(fmt::format_string<std::string> sentence, const std::set<std::string>& paths) {
    std::vector<std::string> labels;
    labels.reserve(paths.size());
    for (const std::string& path : paths) labels.push_back(printable(draft_.root.name + ':' + path));
    if (!labels.empty())
      draft_.plan.notices.push_back(fmt::format(sentence, join_some(labels, most_named_in_a_notice)));
  }

  bool is_selected_alone(const std::string& path) const {
    return std::ranges::count(draft_.request.selection.only, draft_.root.path / path) > 0 &&
           draft_.request.selection.holds(draft_.root.path / path);
  }

  /// A restore cannot tell who made an ignored file since the checkpoint, and nothing else keeps such a file.
  bool spares(const std::string& path, const StoredEntry& from, const StoredEntry& to) {
    if (draft_.request.reverting || !from.ignored) return false;
    if (from.name == ".git") return true;
    const auto names_it = [&](const fs::path& selected) {
      return selected != draft_.root.path && is_within(draft_.root.path / path, selected) &&
             is_within(selected, draft_.root.path) &&
             draft_.trees.find(draft_.present, selected.lexically_relative(draft_.root.path).native()).ignored;
    };
    if (to.kind != EntryKind::absent || std::ranges::any_of(draft_.request.selection.only, names_it)) return false;
    const std::string database = databases_.database_of(path);
    if (database != path && draft_.trees.find(draft_.targets.back(), database).kind == EntryKind::file) return false;
    spared_.insert(path);
    return true;
  }

  void refuse(const std::string& path, const FileVersion& present, const FileVersion& wanted) {
    draft_.given_up.insert(path);
    draft_.plan.conflicts.push_back(draft_.change(path, present, wanted));
    draft_.steps.erase(path);
  }

  /// Of an ignored place only the disk can tell. What is missing there can be brought back, as that destroys nothing.
  FileVersion present_version(const std::string& path, const FileVersion& wanted) {
    FileVersion captured = draft_.trees.find(draft_.present, path).version();
    if (captured.kind != EntryKind::ignored || !wanted.exists()) return captured;
    if (draft_.request.source.boundary.scope().owner(draft_.root.path / path)->path != draft_.root.path)
      return {EntryKind::other_root};
    const Place place = Place::of(draft_.root.path, path);
    const FileVersion found = place.version(wanted.size);
    if (found.is_directory() && wanted.is_directory()) return wanted;
    return !found.exists() || found == wanted ? found : captured;
  }

  /// Returns whether to look beneath it.
  bool consider(const std::string& path, FileVersion from, FileVersion to, bool ignored) {
    if (!to.is_covered()) {
      oversized_.pass_over(path, from, to);
      return false;
    }
    const auto planned = draft_.steps.find(path);
    const FileVersion original = planned != draft_.steps.end() ? planned->second.before : present_version(path, to);
    const FileVersion present = planned != draft_.steps.end() ? planned->second.after : original;
    if (from.kind == EntryKind::ignored && (!present.exists() || present.is_directory())) from = present;
    if (from == to || present == to) return true;
    if (!present.is_covered() && (present.kind != EntryKind::too_large || !from.is_covered())) {
      draft_.skip(path, SkipCause::not_held,
                  fmt::format("Banyan has no copy of it as it is now, since it is {}", name_of(present.kind)));
      return false;
    }
    if (present.is_directory() && to.is_directory() && !from.is_directory()) return true;
    const bool unchanged = present == from || (present.is_directory() && from.is_directory() && !to.is_directory());
    if (!unchanged && ignored) {
      draft_.skip(path, SkipCause::changed_since, "it is ignored, and has changed since");
      return false;
    }
    if (!unchanged && !merge_later_edits(path, present, from, to)) {
      refuse(path, original, to);
      return false;
    }
    if (original == to) {
      draft_.steps.erase(path);
    } else {
      draft_.steps.insert_or_assign(path, draft_.change(path, original, to, ignored));
    }
    return true;
  }

  /// Makes `to` keep what was done to the file since `from`, unless that touches the same lines.
  bool merge_later_edits(const std::string& path, const FileVersion& present, const FileVersion& from,
                         FileVersion& to) {
    for (const FileVersion* side : std::array<const FileVersion*, 3>{&present, &from, &to}) {
      if (side->kind != EntryKind::file) return false;
    }
    FileVersion merged = present.content == from.content ? to : present;
    if (present.content != from.content && to.content != from.content && to.content != present.content) {
      const auto git = draft_.request.source.git_program ? draft_.request.source.git_program() : std::nullopt;
      if (!git || std::max({present.size, from.size, to.size}) > largest_merged_file) return false;
      auto text = merge_lines(*git, draft_.content_of(present), draft_.content_of(from), draft_.content_of(to));
      if (!text) return false;
      merged.size = text->size();
      merged.content = ObjectId::of(*text).hex();
      draft_.plan.made[merged.content] = std::move(*text);
    }
    merged.mode = present.mode == from.mode ? to.mode : present.mode;
    to = merged;
    merged_.insert(path);
    return true;
  }

  /// A path may be selected without the directories that it needs, or these may have gone since.
  void provide_directories() {
    for (auto step = draft_.steps.begin(); step != draft_.steps.end();) {
      const bool possible = !step->second.after.exists() || provide_parent(step->first);
      const std::string path = (step++)->first;
      if (!possible) draft_.skip(path, SkipCause::obstructed, "something else is in the place of its directory");
    }
  }

  bool provide_parent(const std::string& path) {
    const auto slash = path.rfind('/');
    if (slash == std::string::npos) return true;
    const std::string parent = path.substr(0, slash);
    if (const auto step = draft_.steps.find(parent); step != draft_.steps.end()) {
      if (step->second.after.is_directory()) return true;
      if (step->second.after.exists()) return false;
      // One transition takes it away, and another puts something into it.
      const bool stands = step->second.before.is_directory();
      if (stands) draft_.steps.erase(step);
      return stands && provide_parent(parent);
    }
    FileVersion wanted;
    for (const StoredEntry& target : draft_.targets) {
      if (const auto version = draft_.trees.find(target, parent).version(); version.is_directory()) wanted = version;
    }
    const FileVersion present = present_version(parent, wanted);
    if (present.exists()) return present.is_directory();
    if (!wanted.is_directory() || !provide_parent(parent)) return false;
    draft_.steps.emplace(parent, draft_.change(parent, present, wanted));
    return true;
  }

  void spare_occupied_directories() {
    std::vector<std::string> leaving;
    for (const auto& [path, step] : draft_.steps) {
      if (step.before.is_directory() && !step.after.is_directory()) leaving.push_back(path);
    }
    for (const std::string& path : std::views::reverse(leaving)) {
      const StoredEntries& inside = draft_.trees.entries(draft_.trees.find(draft_.present, path));
      const auto staying = std::ranges::find_if(inside, [&](const StoredEntry& entry) {
        return !draft_.steps.contains(path + '/' + entry.name) && !leaves_with_git(path + '/' + entry.name, entry);
      });
      if (staying == inside.end()) continue;
      const FileChange step = draft_.steps.at(path);
      const bool came_since =
          draft_.trees.find(draft_.starts.front(), path + '/' + staying->name).kind == EntryKind::absent;
      if (step.after.exists() && is_covered(staying->kind) && came_since) {
        refuse(path, step.before, step.after);
      } else if (step.after.exists() || !is_covered(staying->kind)) {
        draft_.skip(path, SkipCause::obstructed, "it holds " + staying->name + ", which stays");
      }
      draft_.steps.erase(path);
    }
  }

  bool leaves_with_git(const std::string& path, const StoredEntry& entry) const {
    return entry.kind == EntryKind::git_directory &&
           std::ranges::any_of(draft_.plan.git_steps, [&](const FileChange& step) {
             return !step.after.exists() && step.path == path && step.root_path == draft_.root.path;
           });
  }

  RootDraft draft_;
  DatabasePlanner databases_{draft_};
  OversizedPlanner oversized_;
  std::set<std::string> merged_;
  std::set<std::string> spared_;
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

bool PlanRequest::selects(const CapturedRepository& repository) const {
  const auto concerns = [&](const auto& root) { return paths_overlap(repository.place, root.path); };
  // A project that is a subfolder stands for its repository.
  const auto is_selected = [&](const CapturedRoot& root) {
    return concerns(root) && (selection.holds(repository.place / ".git") ||
                              (!is_within(repository.place, root.path) && selection.holds(root.path)));
  };
  return selection.git && std::ranges::any_of(present.roots, is_selected);
}

RestorePlan plan_changes(const ObjectStore& objects, const PlanRequest& request, Oversized& oversized) {
  const auto& [source, present, transitions, selection, reverting] = request;
  const Checkpoint& from = transitions.front().from;
  const Checkpoint& to = transitions.back().to;
  RestorePlan plan{present};
  TreeReader trees(objects);
  plan_git_changes(trees, request, plan);
  for (const CapturedRoot& target : to.roots) {
    const CapturedRoot* start = from.root_at(target.path);
    const CapturedRoot* root = present.root_at(target.path);
    if (!selection.reaches(target.path)) continue;
    if (start != nullptr && root != nullptr) {
      RootPlanner planner(trees, request, *root, plan, oversized);
      for (const Transition& transition : transitions) {
        const CapturedRoot* first = transition.from.root_at(target.path);
        const CapturedRoot* last = transition.to.root_at(target.path);
        if (first != nullptr && last != nullptr)
          planner.add(*first, *last, transition.from.holds_all == transition.to.holds_all);
      }
      planner.finish();
      if (!to.holds_all || !selection.git || !selection.holds(target.path))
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
