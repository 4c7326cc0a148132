#include "checkpoint/checkpoints.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <shared_mutex>

#include "base/ids.h"
#include "checkpoint/capturer.h"
#include "checkpoint/records.h"
#include "checkpoint/restore_journal.h"
#include "checkpoint/restore_plan.h"
#include "checkpoint/stored_tree.h"
#include "scope/location.h"

namespace banyan {
namespace {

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
  std::shared_mutex restoring;  // held alone by a restore, so that no capture sees one half done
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
  const std::shared_lock lock(state_->restoring);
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

void Checkpoints::remove(const std::vector<std::string>& ids) {
  const std::shared_lock lock(state_->restoring);
  delete_checkpoints(state_->database, ids);
}

void Checkpoints::relocate(const fs::path& from, const fs::path& to) {
  relocate_checkpoints(state_->database, from, to);
}

void Checkpoints::collect_garbage() {
  objects().collect_garbage([&] {
    // Leases first: one that ends meanwhile has become a record by then, or is not wanted.
    std::vector<ObjectId> trees = state_->capturer.leased_trees();
    for_each([&](const Checkpoint& checkpoint) {
      for (const CapturedRoot& root : checkpoint.roots) trees.push_back(stored_id(root.tree));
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
      FileChange change{root.name, root.path, path, was.version(), is.version()};
      const bool look_inside = change.is_covered() && selection.reaches(change.absolute());
      const bool differs = change.before != change.after || is.kind == EntryKind::too_large;
      if (differs && selection.holds(change.absolute()) && !is_out_of_sight(was.kind, is.kind) &&
          !is_implied(trees, was, is)) {
        changes.push_back(std::move(change));
      }
      return look_inside;
    };
    for_each_difference(trees, top_entry(*earlier), top_entry(root), visit);
  }
  return changes;
}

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
    for (const auto& [prefix, commit] : root.heads) {
      if (counterpart->heads.contains(prefix) || !selection.holds(root.path / prefix / ".git")) continue;
      labels.push_back(root.name + ':' + prefix + ".git");
    }
  }
  return labels;
}

FileVersion Checkpoints::version_in(const Checkpoint& checkpoint, const fs::path& path) const {
  const CapturedRoot* owner = nullptr;
  for (const CapturedRoot& root : checkpoint.roots) {
    if (is_within(path, root.path) && (owner == nullptr || is_within(root.path, owner->path))) owner = &root;
  }
  if (owner == nullptr) return {};
  if (path == owner->path) return {EntryKind::directory};
  return TreeReader(state_->objects()).find(top_entry(*owner), path.lexically_relative(owner->path).native()).version();
}

std::string Checkpoints::content(const FileVersion& version) const {
  return version.has_content() ? state_->objects().read(stored_id(version.content)) : "";
}

RestorePlan Checkpoints::plan_restore(const CaptureSource& source, const Checkpoint& target,
                                      const PathSelection& selection) {
  const Checkpoint present = capture(source);
  return plan_changes(objects(), source.boundary.scope(), present, {{present, target}}, selection);
}

RestorePlan Checkpoints::plan_revert(const CaptureSource& source, const std::vector<Transition>& stretches,
                                     const PathSelection& selection) {
  std::vector<Transition> backwards;
  backwards.reserve(stretches.size());
  for (const auto& [before, after] : stretches) backwards.push_back({after, before});
  return plan_changes(objects(), source.boundary.scope(), capture(source), backwards, selection);
}

RestoreReport Checkpoints::apply(const RestorePlan& plan, CheckpointOrigin origin) {
  if (!plan.conflicts.empty()) {
    throw Error(ErrorKind::refused, plan.conflicts[0].label() + " has changed since", "Leave it out, and try again.");
  }
  std::vector<FileChange> steps = plan.steps;
  steps.insert(steps.end(), plan.directories.begin(), plan.directories.end());
  std::ranges::stable_sort(steps, {}, &FileChange::path);

  const std::lock_guard lock(state_->restoring);
  const ObjectBatch keeps_collection_waiting(objects());
  require_copies(objects(), steps);
  RestoreReport report{save(plan.present, std::move(origin))};
  std::set<std::string> skipped;
  for (auto& [index, cause] : state_->journal.carry_out(objects(), steps, report.previous.id)) {
    skipped.insert(steps[index].label());
    report.skipped.push_back({steps[index].label(), std::move(cause)});
  }
  std::ranges::copy_if(plan.steps, std::back_inserter(report.restored),
                       [&](const FileChange& step) { return !skipped.contains(step.label()); });
  return report;
}

std::vector<std::string> Checkpoints::take_recovery_notices() { return state_->journal.take_outcomes(); }

}  // namespace banyan
