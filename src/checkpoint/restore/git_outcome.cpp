#include "checkpoint/restore/git_outcome.h"

#include <algorithm>

#include "git/repository.h"
#include "os/file_times.h"

namespace banyan {
namespace {

class OutcomeWriter {
 public:
  explicit OutcomeWriter(const GitOutcome& outcome)
      : repository_(outcome.repository),
        present_(outcome.present),
        wanted_(outcome.wanted),
        index_(outcome.index),
        stretches_(outcome.stretches),
        reverting_(outcome.reverting) {}

  void write(GitEdits& edits, GitChange& change) const {
    const std::size_t count_before = edits.count();
    const GitState& target = stretches_.back().to;
    const bool replaced = std::ranges::any_of(stretches_, [](const GitStretch& each) { return each.found.replaced; });
    if (replaced) bring_back_missing(edits, target);
    if (target.in_reftable) {
      edits.put_reftables(repository_, present_, wanted_, target.files);
    } else {
      write_refs(edits, target, replaced);
    }
    for (const auto& [path, version] : present_.operation) edits.put(path, {});
    for (const auto& [path, version] : wanted_.operation) edits.put(path, version);
    if (index_) write_index(edits, change);
    for (const GitStretch& stretch : stretches_) write_other_files(edits, stretch, change);

    // What comes back needs its objects, also those that a later `git gc` has pruned.
    if (was_pruned() || edits.count() > count_before) write_objects(edits, change);
    describe_state(change);
  }

 private:
  bool was_pruned() const {
    return std::ranges::any_of(stretches_, [](const GitStretch& each) { return each.found.lost_objects; });
  }

  void bring_back_missing(GitEdits& edits, const GitState& target) const {
    const fs::path& top =
        repository_.leads && repository_.private_dir.empty() ? repository_.common_dir : repository_.git_dir;
    target.files.for_each_difference_from(
        present_.files, top, [&](const fs::path& path, const auto& was, const auto& is) {
          const std::string name = path.lexically_relative(top);
          const bool is_written_apart = name == "index" || name == "packed-refs" || name.starts_with("refs/") ||
                                        name.starts_with("objects/") || name.ends_with(".lock") ||
                                        (name == was.name && is_operation_file(name, false));
          const bool is_folder_for_refs =
              was.kind == EntryKind::directory && (name == "refs/heads" || name == "refs/tags");
          if (is.kind == EntryKind::absent && (!is_written_apart || is_folder_for_refs)) edits.put(path, was.version());
          return !is_written_apart;
        });
  }

  void write_refs(GitEdits& edits, const GitState& target, bool replaced) const {
    const auto with_stash = [](const GitState& state) {
      Refs refs = state.refs;
      if (!state.stash.empty()) refs["refs/stash"] = state.stash.back().id;
      return refs;
    };
    edits.put_refs(repository_, with_stash(present_), with_stash(wanted_), replaced ? &target.files : nullptr);
    if (repository_.leads && wanted_.stash != present_.stash) edits.put_stash_log(repository_, wanted_.stash);
    const fs::path objects = repository_.common_dir / "objects";
    StoredObjects old_objects(target.files, objects, target.id_size, target.files);
    StoredObjects present_objects(present_.files, objects, target.id_size, present_.files);
    const auto is_lost = [&](std::string_view id) {
      return was_pruned() && is_object_id(id) && !present_objects.has(id) && !old_objects.has(id);
    };
    for (const auto& [name, value] : wanted_.refs) {
      const fs::path log = repository_.home_of(name) / "logs" / name;
      const std::string commit = resolved(wanted_.refs, name);
      const bool moves = commit != resolved(present_.refs, name);
      const bool was_shortened = std::ranges::any_of(
          stretches_, [&](const GitStretch& each) { return std::ranges::count(each.found.shortened_logs, log) > 0; });
      const bool may_dangle = was_pruned() && present_.files.entry(log).id != target.files.entry(log).id;
      if ((moves || was_shortened || may_dangle) && (repository_.leads || name == "HEAD")) {
        edits.mend_log(log, target.files, moves ? commit : "", repository_.common_dir / "config", is_lost);
      }
    }
  }

  void write_index(GitEdits& edits, GitChange& change) const {
    change.staged_paths = differing_paths(present_.staged(repository_), *index_).size();
    if (change.staged_paths == 0 && present_.index(repository_)) return;
    const fs::path file = repository_.git_dir / "index";
    const std::int64_t written = try_followed_status(file).value_or(FileStatus()).modified_ns / 1'000'000'000;
    edits.put_text(file, format_index(*index_, stretches_.back().to.id_size, written, read_index_file(file)),
                   repository_.common_dir / "config");
  }

  void write_other_files(GitEdits& edits, const GitStretch& stretch, GitChange& change) const {
    for (const auto* paths : {&stretch.found.settings, &stretch.found.lost_files}) {
      for (const fs::path& path : *paths) {
        const FileVersion present = present_.files.entry(path).version();
        const FileVersion target = stretch.to.files.entry(path).version();
        // A restore cannot tell who changed the settings since the checkpoint.
        const bool is_due = reverting_ ? present == stretch.from.files.entry(path).version()
                                       : !present.exists() || path.parent_path().filename() == "info";
        if (!is_due || present == target) continue;
        edits.put(path, target);
        change.files.push_back(name_in_git(repository_, path));
      }
    }
    change.history_regained = change.history_regained || !stretch.found.shortened_logs.empty();
  }

  void write_objects(GitEdits& edits, GitChange& change) const {
    for (const GitStretch& stretch : stretches_) {
      const StoredGit& target = stretch.to.files;
      std::vector<fs::path> files =
          StoredObjects(present_.files, repository_.common_dir / "objects", stretch.to.id_size, target).missing_files();
      if (files.empty()) continue;
      change.history_regained = true;
      const fs::path shallow = repository_.common_dir / "shallow";
      if (present_.files.entry(shallow).kind == EntryKind::absent && stretch.found.lost_objects)
        files.push_back(shallow);
      for (const fs::path& path : files) edits.put(path, target.entry(path).version());
    }
  }

  void describe_state(GitChange& change) const {
    if (!present_.exists) {
      change = {repository_.name, repository_.place, true};
      return;
    }
    describe_refs(change, repository_, all_ref_changes(present_.refs, wanted_.refs), stashes_only_in(wanted_, present_),
                  stashes_only_in(present_, wanted_));
    describe_operation(change, present_, wanted_);
  }

  const ComparedRepository& repository_;
  const GitState& present_;
  const GitState& wanted_;
  const std::optional<IndexEntries>& index_;
  const std::vector<GitStretch>& stretches_;
  bool reverting_;
};

}  // namespace

void write_git_outcome(const GitOutcome& outcome, GitEdits& edits, GitChange& change) {
  OutcomeWriter(outcome).write(edits, change);
}

}  // namespace banyan
