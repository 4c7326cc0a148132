#include "checkpoint/restore_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "checkpoint/files_in_use.h"
#include "checkpoint/git_plan.h"
#include "checkpoint/on_disk.h"
#include "checkpoint/stored_tree.h"
#include "git/line_merge.h"
#include "scope/location.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_merged_file = 32'000'000;
constexpr std::uint64_t largest_folded_database = 1'000'000'000;
constexpr std::size_t most_named_in_a_notice = 10;

/// Plans one root.
class RootPlanner {
 public:
  RootPlanner(TreeReader& trees, const PlanRequest& request, const CapturedRoot& root, RestorePlan& plan,
              Oversized& oversized)
      : trees_(trees), request_(request), root_(root), present_(top_entry(root)), plan_(plan), oversized_(oversized) {}

  /// Adds a transition's changes on top of those planned so far.
  void add(const CapturedRoot& start, const CapturedRoot& target, bool both_hold_all) {
    starts_.push_back(top_entry(start));
    targets_.push_back(top_entry(target));
    folded_.clear();
    DifferenceVisitor visit;
    visit = [&](const std::string& path, const StoredEntry& from, const StoredEntry& to) {
      if (!request_.selection.holds(root_.path / database_of(path)) && !is_selected_alone(path)) {
        return request_.selection.reaches(root_.path / path);
      }
      if (is_out_of_sight(to, from, both_hold_all) || given_up_.contains(path) || spares(path, from, to)) return false;
      if (follows_folded_log(path)) return false;
      if (from.kind != EntryKind::too_large) return consider(path, from.version(), to.version(), is_ignored(from, to));
      const auto held = adopt_oversized(path, from, to);
      if (held && visit(path, *held, to)) for_each_difference(trees_, *held, to, visit, path + '/');
      return false;
    };
    for_each_difference(trees_, starts_.back(), targets_.back(), visit);
  }

  void finish() {
    for (const auto& [path, to] : unheld_targets_) skip_unheld(path, to);
    spare_files_in_use();
    provide_directories();
    spare_occupied_directories();
    for (const auto& [path, step] : steps_) {
      const bool comes_or_goes = !step.before.exists() || !step.after.exists();
      const auto next = steps_.lower_bound(path + '/');
      const bool has_steps_inside = next != steps_.end() && next->first.starts_with(path + '/');
      (comes_or_goes && has_steps_inside ? plan_.directories : plan_.steps).push_back(step);
    }
    std::erase_if(merged_, [&](const std::string& path) { return !steps_.contains(path); });
    note("These were edited since, so only the turn's lines go: {}.", merged_);
    note("Ignored files that came since stay, unless you name them: {}.", spared_);
  }

 private:
  FileChange change(const std::string& path, const FileVersion& before, const FileVersion& after,
                    bool ignored = false) const {
    return {root_.name, root_.path, path, before, after, ignored};
  }

  void note(fmt::format_string<std::string> sentence, const std::set<std::string>& paths) {
    std::vector<std::string> labels;
    labels.reserve(paths.size());
    for (const std::string& path : paths) labels.push_back(printable(root_.name + ':' + path));
    if (!labels.empty()) plan_.notices.push_back(fmt::format(sentence, join_some(labels, most_named_in_a_notice)));
  }

  /// The path itself, unless it is a file that belongs to a database.
  std::string database_of(const std::string& path) {
    std::string base = without_companion_suffix(path);
    const auto has_it = [&](const StoredEntry& top) { return trees_.find(top, base).kind == EntryKind::file; };
    return base != path && (has_it(present_) || has_it(targets_.back())) ? base : path;
  }

  bool is_selected_alone(const std::string& path) const {
    return std::ranges::count(request_.selection.only, root_.path / path) > 0 &&
           request_.selection.holds(root_.path / path);
  }

  /// A restore cannot tell who made an ignored file since the checkpoint, and nothing else keeps such a file.
  bool spares(const std::string& path, const StoredEntry& from, const StoredEntry& to) {
    if (request_.reverting || !from.ignored) return false;
    if (from.name == ".git") return true;
    const auto names_it = [&](const fs::path& selected) {
      return selected != root_.path && is_within(root_.path / path, selected) && is_within(selected, root_.path) &&
             trees_.find(present_, selected.lexically_relative(root_.path).native()).ignored;
    };
    if (to.kind != EntryKind::absent || std::ranges::any_of(request_.selection.only, names_it)) return false;
    const std::string database = database_of(path);
    if (database != path && trees_.find(targets_.back(), database).kind == EntryKind::file) return false;
    spared_.insert(path);
    return true;
  }

  /// Closing a database folds its log into it, which changes both files and no data. If no more than that has happened
  /// to the one that this path belongs to, plans all its files and returns true.
  bool follows_folded_log(const std::string& path) {
    const std::string database = database_of(path);
    if (folded_.contains(database)) return true;
    const auto started = [&](const std::string& file) { return trees_.find(starts_.back(), file).version(); };
    const auto original = [&](const std::string& file) { return trees_.find(present_, file).version(); };
    const auto planned = [&](const std::string& file) {
      return steps_.contains(file) ? steps_.at(file).after : original(file);
    };
    const std::string log = database + "-wal";
    if (!started(log).exists() && !planned(log).exists()) return false;
    const auto data = [&](const auto& side) -> std::optional<ObjectId> {
      if (side(database).kind != EntryKind::file || side(database).size + side(log).size > largest_folded_database)
        return std::nullopt;
      return ObjectId::of(
          with_log_folded(content_of(side(database)), side(log).kind == EntryKind::file ? content_of(side(log)) : ""));
    };
    if (started(database) != planned(database) || started(log) != planned(log)) {
      if (const auto was = data(started); !was || was != data(planned)) return false;
    }
    const std::array files{database, log, database + "-shm"};
    for (const std::string& file : files) {
      if (!trees_.find(targets_.back(), file).version().is_covered() || !original(file).is_covered()) return false;
    }
    for (const std::string& file : files) {
      const StoredEntry target = trees_.find(targets_.back(), file);
      steps_.insert_or_assign(
          file, change(file, original(file), target.version(), is_ignored(trees_.find(present_, file), target)));
      if (original(file) == target.version()) steps_.erase(file);
    }
    folded_.insert(database);
    return true;
  }

  /// What a turn made too large is copied after all, so that it can be replaced. Returns it once that is done.
  std::optional<StoredEntry> adopt_oversized(const std::string& path, const StoredEntry& from, const StoredEntry& to) {
    StoredEntry present = trees_.find(present_, path);
    const bool is_held = request_.source.insisted.contains(root_.path / path) && is_covered(present.kind);
    const bool is_unchanged = is_held || present.id == from.id || unheld_targets_.erase(path) > 0;
    if (!is_covered(to.kind)) {
      // An earlier stretch may have it from before it grew.
      if (is_unchanged) unheld_targets_[path] = to.kind;
      if (!is_unchanged) skip_unheld(path, to.kind);
    } else if (is_held) {
      unheld_targets_.erase(path);
      return present;
    } else if (present.kind == EntryKind::absent) {
      return present;
    } else if (is_unchanged && from.size < INT64_MAX &&
               (to.kind != EntryKind::absent ||
                (request_.reverting && from.size <= request_.source.limits.one_deletion))) {
      (to.kind == EntryKind::absent ? oversized_.deleted : oversized_.replaced).insert(root_.path / path);
      skip(path, "Banyan has no copy of it as it is now, since it is too large");
    } else if (present.version() != to.version()) {
      skip(path, is_unchanged ? "it is too large to keep a copy of" : "it has changed since");
    }
    return std::nullopt;
  }

  void skip_unheld(const std::string& path, EntryKind kind) {
    skip(path, fmt::format("the checkpoint does not hold it, since it was {}", name_of(kind)));
  }

  void skip(const std::string& path, std::string cause) {
    if (given_up_.insert(path).second) plan_.skipped.push_back({root_.name + ':' + path, std::move(cause)});
    steps_.erase(path);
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
    if (request_.source.boundary.scope().owner(root_.path / path)->path != root_.path) return {EntryKind::other_root};
    const Place place = Place::of(root_.path, path);
    const FileVersion found = place.version(wanted.size);
    if (found.is_directory() && wanted.is_directory()) return wanted;
    return !found.exists() || found == wanted ? found : captured;
  }

  /// Returns whether to look beneath it.
  bool consider(const std::string& path, FileVersion from, FileVersion to, bool ignored) {
    if (!to.is_covered()) {
      oversized_.any_went = oversized_.any_went || (to.kind == EntryKind::too_large && !from.exists());
      skip_unheld(path, to.kind);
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
    if (!unchanged && ignored) {
      skip(path, "it is ignored, and has changed since");
      return false;
    }
    if (!unchanged && !merge_later_edits(path, present, from, to)) {
      refuse(path, original, to);
      return false;
    }
    if (original == to) {
      steps_.erase(path);
    } else {
      steps_.insert_or_assign(path, change(path, original, to, ignored));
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
      const auto git = request_.source.git_program ? request_.source.git_program() : std::nullopt;
      if (!git || std::max({present.size, from.size, to.size}) > largest_merged_file) return false;
      auto text = merge_lines(*git, content_of(present), content_of(from), content_of(to));
      if (!text) return false;
      merged.size = text->size();
      merged.content = ObjectId::of(*text).hex();
      plan_.made[merged.content] = std::move(*text);
    }
    merged.mode = present.mode == from.mode ? to.mode : present.mode;
    to = merged;
    merged_.insert(path);
    return true;
  }

  std::string content_of(const FileVersion& version) const {
    const auto made = plan_.made.find(version.content);
    return made != plan_.made.end() ? made->second : trees_.objects().read(stored_id(version.content));
  }

  /// A database and its companions go back together or not at all, and nothing goes back under a writer.
  void spare_files_in_use() {
    std::set<std::string> databases;
    for (const auto& [path, step] : steps_) {
      if (step.before.kind == EntryKind::file || step.after.kind == EntryKind::file)
        databases.insert(database_of(path));
    }
    for (const std::string& database : databases) {
      std::vector<std::string> files{database};
      for (const std::string_view suffix : companion_suffixes) {
        const std::string companion = database + std::string(suffix);
        if (steps_.contains(companion) || trees_.find(present_, companion).kind == EntryKind::file)
          files.push_back(companion);
      }
      std::string cause;
      for (const std::string& file : files) {
        const std::string subject = files.size() > 1 ? fs::path(file).filename().native() : "it";
        const bool is_later = !steps_.contains(file) && !file.ends_with("-shm") &&
                              trees_.find(present_, file).version() != trees_.find(targets_.back(), file).version();
        if (is_later) cause = fmt::format("it belongs with {}, which stays as it is", subject);
        if (is_being_written(root_.path, file)) {
          cause = fmt::format("a process has {} open for writing", subject);
          break;
        }
      }
      for (const std::string& file : files) {
        if (!cause.empty() && steps_.contains(file)) skip(file, cause);
      }
    }
  }

  /// A path may be selected without the directories that it needs, or these may have gone since.
  void provide_directories() {
    for (auto step = steps_.begin(); step != steps_.end();) {
      const bool possible = !step->second.after.exists() || provide_parent(step->first);
      const std::string path = (step++)->first;
      if (!possible) skip(path, "something else is in the place of its directory");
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
      const auto staying = std::ranges::find_if(inside, [&](const StoredEntry& entry) {
        return !steps_.contains(path + '/' + entry.name) && !leaves_with_git(path + '/' + entry.name, entry);
      });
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

  bool leaves_with_git(const std::string& path, const StoredEntry& entry) const {
    return entry.kind == EntryKind::git_directory && std::ranges::any_of(plan_.git_steps, [&](const FileChange& step) {
             return !step.after.exists() && step.path == path && step.root_path == root_.path;
           });
  }

  TreeReader& trees_;
  const PlanRequest& request_;
  const CapturedRoot& root_;
  const StoredEntry present_;
  RestorePlan& plan_;
  Oversized& oversized_;
  StoredEntries starts_;
  StoredEntries targets_;
  std::set<std::string> given_up_;
  std::set<std::string> folded_;  // the databases that the latest transition has dealt with
  std::set<std::string> merged_;
  std::set<std::string> spared_;
  std::map<std::string, EntryKind> unheld_targets_;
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

bool PlanRequest::selects(const CapturedRepository& repository) const {
  const auto concerns = [&](const auto& root) {
    return is_within(repository.place, root.path) || is_within(root.path, repository.place);
  };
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
