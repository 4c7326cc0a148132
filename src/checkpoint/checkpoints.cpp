#include "checkpoint/checkpoints.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "base/mapped.h"
#include "checkpoint/capturer.h"
#include "checkpoint/git_difference.h"
#include "checkpoint/records.h"
#include "checkpoint/restore/git_locks.h"
#include "checkpoint/restore/restore_journal.h"
#include "checkpoint/restore/restore_plan.h"
#include "checkpoint/stored_tree.h"
#include "os/root_locks.h"
#include "scope/location.h"

namespace banyan {
namespace {

/// Whether a root lies in the repository, or around it.
template <class HasRoots>
bool holds_a_part_of(const HasRoots& holder, const CapturedRepository& repository) {
  return std::ranges::any_of(holder.roots,
                             [&](const auto& root) { return paths_overlap(root.path, repository.place); });
}

/// Reads the copies of all that is about to be replaced, since only that proves that they are intact.
void require_copies(const ObjectStore& objects, const std::vector<FileChange>& steps) {
  for (const FileChange& step : steps) {
    try {
      if (step.before.has_content()) objects.stream(stored_id(step.before.content), [](std::string_view) {});
    } catch (const Error& error) {
      throw Error(ErrorKind::failed, fmt::format("the copy of {} cannot be read: {}", step.label(), error.what()),
                  "Nothing was restored. Try again, which copies it anew.");
    }
  }
}

std::vector<GitChange> git_changes_between(const ObjectStore& objects, const Checkpoint& before,
                                           const Checkpoint& after, const CaptureSource* source, GitDetail detail) {
  TreeReader trees(objects);
  const StoredGit earlier(trees, before);
  const StoredGit later(trees, after);
  std::vector<GitChange> changes;
  for (const ComparedRepository& repository : repositories_of({&after, &before})) {
    const bool in_both = holds_a_part_of(before, repository) && holds_a_part_of(after, repository);
    if (!in_both || same_git_files(repository, earlier, later)) continue;
    const GitState was(earlier, repository);
    const GitState is(later, repository);
    GitChange change = describe_difference(repository, was, is, detail);
    if (change.empty()) continue;
    if (source != nullptr) change.commits = commits_between(*source, repository, was, is);
    changes.push_back(std::move(change));
  }
  return changes;
}

/// A restore's one transition starts at the present, and is given without its start.
RestorePlan plan_from_present(Checkpoints& checkpoints, CaptureSource source, std::vector<Transition> transitions,
                              const PathSelection& selection, bool reverting) {
  // A repository that has lost its `.git` file is not found again, though its git directory may be in use.
  for (const Transition& transition : transitions) {
    for (const CapturedRepository& repository : transition.to.repositories) {
      if (holds_a_part_of(source.boundary.scope(), repository)) source.former_repositories.push_back(repository);
    }
  }
  for (;;) {
    const Checkpoint present = checkpoints.capture(source);
    if (!reverting) transitions.front().from = present;
    Oversized oversized;
    RestorePlan plan =
        plan_changes(checkpoints.objects(), {source, present, transitions, selection, reverting}, oversized);
    plan.holds_oversized = !source.insisted.empty();
    if (!oversized.any_went) oversized.replaced.merge(oversized.deleted);
    if (oversized.replaced.empty() || !source.insisted.empty()) return plan;
    source.insisted = std::move(oversized.replaced);
  }
}

}  // namespace

struct Checkpoints::State {
  State(const Directories& directories, Database& store, FileTables& tables)
      : directory(directories.data / "checkpoints"), database(store), capturer(directories, tables), journal(store) {}

  /// Opened on first use, so that a fault in it does not keep the daemon from starting.
  ObjectStore& objects() {
    const std::lock_guard lock(opening);
    if (!opened) opened.emplace(directory, has_checkpoints(database));
    return *opened;
  }

  fs::path directory;
  Database& database;
  Capturer capturer;
  RestoreJournal journal;
  RootLocks restoring;  // held alone by a restore, so that no capture sees one half done
  std::mutex opening;
  std::optional<ObjectStore> opened;
};

Checkpoints::Checkpoints(const Directories& directories, Database& database, FileTables& tables)
    : state_(std::make_unique<State>(directories, database, tables)) {
  state_->journal.recover([&]() -> const ObjectStore& { return objects(); });
}

Checkpoints::~Checkpoints() = default;

ObjectStore& Checkpoints::objects() { return state_->objects(); }

Checkpoint Checkpoints::capture(const CaptureSource& source) {
  if (source.prepare) source.prepare();
  const auto lock = state_->restoring.lock(source.boundary.scope().writable_paths(), RootLocks::Use::shared);
  return state_->capturer.capture(source, objects());
}

Checkpoint Checkpoints::save(Checkpoint captured, CheckpointOrigin origin) {
  captured.id = new_id('c');
  captured.origin = std::move(origin);
  insert_checkpoint(state_->database, captured);
  captured.lease = nullptr;
  return captured;
}

Checkpoint Checkpoints::create(const CaptureSource& source, CheckpointOrigin origin) {
  return save(capture(source), std::move(origin));
}

Checkpoint Checkpoints::get(const std::string& id) const {
  auto found = find_checkpoint(state_->database, id);
  if (!found) throw Error(ErrorKind::not_found, "there is no checkpoint " + id, "`banyan checkpoint list` shows them.");
  return std::move(*found);
}

std::vector<Checkpoint> Checkpoints::list(const CheckpointFilter& filter) const {
  return list_checkpoints(state_->database, filter);
}

void Checkpoints::for_each(const std::function<void(Checkpoint)>& visit) const {
  for_each_checkpoint(state_->database, visit);
}

void Checkpoints::remove(const std::vector<std::string>& ids) { delete_checkpoints(state_->database, ids); }

void Checkpoints::relocate(const fs::path& from, const fs::path& to) {
  relocate_checkpoints(state_->database, from, to);
}

void Checkpoints::forget(const fs::path& directory) { state_->capturer.forget(directory); }

void Checkpoints::collect_garbage() {
  objects().collect_garbage([&] {
    // Leases first: one that ends meanwhile has become a record by then, or is not wanted.
    std::vector<ObjectId> trees = state_->capturer.leased_trees();
    for_each([&](const Checkpoint& checkpoint) {
      for (const CapturedRoot& root : checkpoint.roots) trees.push_back(stored_id(root.tree));
      for (const auto& [directory, tree] : checkpoint.git_trees) trees.push_back(stored_id(tree));
    });
    state_->capturer.expect_only(trees);
    return contents_of_trees(objects(), trees);
  });
}

std::vector<FileChange> Checkpoints::diff(const Checkpoint& before, const Checkpoint& after,
                                          const PathSelection& selection) const {
  std::vector<FileChange> changes;
  TreeReader trees(state_->objects());
  for (const CapturedRoot& root : after.roots) {
    const CapturedRoot* earlier = before.root_at(root.path);
    if (earlier == nullptr) continue;
    const auto visit = [&](const std::string& path, const StoredEntry& was, const StoredEntry& is) {
      FileChange change{root.name, root.path, path, was.version(), is.version(), is_ignored(was, is)};
      if (is_out_of_sight(was, is, before.holds_all == after.holds_all)) return false;
      const bool look_inside = change.is_covered() && selection.reaches(change.absolute());
      const bool differs = change.before != change.after || is.kind == EntryKind::too_large;
      if (differs && selection.holds(change.absolute()) && !is_implied(trees, was, is)) {
        changes.push_back(std::move(change));
      }
      return look_inside;
    };
    for_each_difference(trees, top_entry(*earlier), top_entry(root), visit);
  }
  return changes;
}

std::vector<GitChange> Checkpoints::git_changes(const Checkpoint& before, const Checkpoint& after,
                                                GitDetail detail) const {
  return git_changes_between(state_->objects(), before, after, nullptr, detail);
}

std::vector<GitChange> Checkpoints::git_changes(const CaptureSource& source, const Checkpoint& before,
                                                const Checkpoint& after) const {
  return git_changes_between(state_->objects(), before, after, &source, GitDetail::whole);
}

bool Checkpoints::same_state(const Checkpoint& one, const Checkpoint& other) const {
  return same_files(one, other) &&
         (one.git_trees == other.git_trees || git_changes(one, other, GitDetail::outline).empty());
}

std::vector<fs::path> Checkpoints::unheld_in(const fs::path& root) const { return state_->capturer.unheld_in(root); }

std::vector<std::string> Checkpoints::ignored_only_in(const Checkpoint& holder, const Checkpoint& other,
                                                      const PathSelection& selection) const {
  std::vector<std::string> labels;
  TreeReader trees(state_->objects());
  for (const CapturedRoot& root : holder.roots) {
    const CapturedRoot* counterpart = other.root_at(root.path);
    if (counterpart == nullptr) continue;
    const auto visit = [&](const std::string& path, const StoredEntry& held, const StoredEntry& there) {
      if (held.kind == EntryKind::ignored && there.kind == EntryKind::absent && selection.holds(root.path / path)) {
        labels.push_back(root.name + ':' + path);
      }
      return held.kind == EntryKind::directory && is_covered(there.kind);
    };
    for_each_difference(trees, top_entry(root), top_entry(*counterpart), visit);
  }
  return labels;
}

FileVersion Checkpoints::version_in(const Checkpoint& checkpoint, const fs::path& path) const {
  const CapturedRoot* owner = checkpoint.root_around(path);
  if (owner == nullptr) return {};
  if (path == owner->path) return {EntryKind::directory};
  return TreeReader(state_->objects()).find(top_entry(*owner), path.lexically_relative(owner->path).native()).version();
}

std::string Checkpoints::content(const FileVersion& version) const {
  return version.has_content() ? state_->objects().read(stored_id(version.content)) : "";
}

RestorePlan Checkpoints::plan_restore(const CaptureSource& source, const Checkpoint& target,
                                      const PathSelection& selection) {
  return plan_from_present(*this, source, {{{}, target}}, selection, false);
}

RestorePlan Checkpoints::plan_revert(const CaptureSource& source, const std::vector<Transition>& stretches,
                                     const PathSelection& selection) {
  std::vector<Transition> backwards;
  backwards.reserve(stretches.size());
  for (const auto& [before, after] : stretches) backwards.push_back({after, before});
  return plan_from_present(*this, source, std::move(backwards), selection, true);
}

RestoreReport Checkpoints::apply(const RestorePlan& plan, CheckpointOrigin origin,
                                 const std::function<void()>& on_journalled) {
  if (!plan.conflicts.empty()) {
    throw Error(ErrorKind::refused, plan.conflicts[0].label() + " has changed since", "Leave it out, and try again.");
  }
  std::vector<FileChange> steps = plan.steps;
  steps.insert(steps.end(), plan.directories.begin(), plan.directories.end());
  // A bare repository's own directory is among the files too.
  std::set<fs::path> planned;
  for (const FileChange& step : steps) planned.insert(step.absolute());
  std::ranges::copy_if(plan.git_steps, std::back_inserter(steps),
                       [&](const FileChange& step) { return !planned.contains(step.absolute()); });
  std::ranges::stable_sort(steps, {}, &FileChange::path);

  std::vector<fs::path> roots = mapped(plan.present.roots, &CapturedRoot::path);
  const auto lock = state_->restoring.lock(std::move(roots), RootLocks::Use::alone);
  ObjectBatch keeps_collection_waiting(objects());
  for (const auto& [id, content] : plan.made) keeps_collection_waiting.add(content);
  keeps_collection_waiting.commit();
  require_copies(objects(), steps);
  require_git_at_rest(plan.git_steps);
  RestoreReport report{save(plan.present, std::move(origin))};
  std::set<std::string> skipped;
  for (auto& [index, cause] : state_->journal.carry_out(objects(), steps, report.previous.id, on_journalled)) {
    skipped.insert(steps[index].label());
    report.skipped.push_back({steps[index].label(), SkipCause::obstructed, std::move(cause)});
  }
  std::ranges::copy_if(plan.steps, std::back_inserter(report.restored),
                       [&](const FileChange& step) { return !skipped.contains(step.label()); });
  report.git = plan.git;
  return report;
}

std::vector<std::string> Checkpoints::take_recovery_notices() { return state_->journal.take_outcomes(); }

}  // namespace banyan
