#include "checkpoint/restore/restore_writer.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/parallel.h"
#include "checkpoint/stored_tree.h"

namespace banyan {
namespace {

constexpr const char* changed_meanwhile = "it changed after the restore was planned";
constexpr std::size_t most_synced_singly = 500;

// Git passes over whatever has this name, whatever it is told to add or to ignore.
constexpr const char* unseen_by_git = ".git";

std::string temporary_name(std::string_view use, std::size_t index) { return fmt::format("{}-{}", use, index); }

using RootedPaths = std::set<std::pair<fs::path, fs::path>>;

FileVersion version_at(const Place& place, const FileChange& step) {
  return place.version(std::max(step.before.size, step.after.size));
}

/// A directory's mode passes through other values on the way.
bool is_in_state(const FileVersion& found, const FileVersion& state) {
  return found == state || (found.is_directory() && state.is_directory());
}

/// Whether what is there must go first, rather than be replaced.
bool needs_clearing(const FileChange& step) {
  return step.before.exists() && (!step.after.exists() || step.before.is_directory() != step.after.is_directory());
}

Fd open_directory_of(const FileChange& step) {
  return try_open_beneath(try_open_canonical(step.root_path), step.path, OpenAs::directory);
}

RootedPaths directories_above(const std::vector<FileChange>& steps) {
  RootedPaths directories;
  for (const FileChange& step : steps) {
    fs::path path = fs::path(step.path).parent_path();
    while (directories.emplace(step.root_path, path).second) path = path.parent_path();
  }
  return directories;
}

/// A few singly, since the whole file system may have much else to write.
void sync_paths(const RootedPaths& paths) {
  std::vector<std::pair<fs::path, fs::path>> jobs;
  const bool singly = paths.size() <= most_synced_singly;
  for (const auto& [root, path] : paths) {
    if (singly || jobs.empty() || jobs.back().first != root) jobs.emplace_back(root, singly ? path : "");
  }
  in_parallel(jobs.size(), [&](const NextJob& next) {
    while (const auto job = next()) {
      const auto& [root, path] = jobs[*job];
      const Fd file = try_open_beneath(try_open_canonical(root), path, OpenAs::input);
      if (file && !(singly ? try_sync(file) : try_sync_file_system(file)) && errno != EINVAL) {
        throw system_error("write to " + root.string());
      }
    }
  });
}

}  // namespace

RestoreWriter::RestoreWriter(const ObjectStore& objects, std::string id, const std::vector<FileChange>& steps)
    : objects_(objects), folder_(".banyan-" + std::move(id)), steps_(steps), due_(steps.size()) {}

Place RestoreWriter::temporary_place(const FileChange& step, const fs::path& directory, std::string_view use,
                                     std::size_t index) {
  if (with_folders_.emplace(step.root_path, directory).second) {
    for (const fs::path& path : {directory / folder_, directory / folder_ / unseen_by_git}) {
      const Place place = Place::of(step.root_path, path);
      // With its directory's group, where new files get that.
      const mode_t mode = S_IRWXU | (place.directory ? status_of(place.directory).mode & S_ISGID : 0);
      if (!try_create_directory(place.directory, place.name, mode) && errno != EEXIST) {
        throw system_error("change " + step.label());
      }
    }
  }
  return Place::of(step.root_path, directory / folder_ / unseen_by_git / temporary_name(use, index));
}

void RestoreWriter::remove_folder_in(const fs::path& root, const fs::path& directory) {
  with_folders_.erase({root, directory});
  for (const fs::path& path : {directory / folder_ / unseen_by_git, directory / folder_}) {
    const Place place = Place::of(root, path);
    if (!place.directory || !try_status(place.directory, place.name)) continue;
    if (!try_remove(place.directory, place.name, FileType::directory) && errno != ENOTEMPTY) {
      throw system_error("remove " + (root / path).string());
    }
  }
}

void RestoreWriter::run() {
  const std::size_t count = steps_.size();
  for (std::size_t i = 0; i < count; ++i) open_up_directory(i);
  for (std::size_t i = 0; i < count; ++i) prepare(i);
  sync_drafts();
  begun_ = true;
  for (std::size_t i = count; i-- > 0;) clear(i);
  for (std::size_t i = 0; i < count; ++i) fill(i);
  for (const auto& [root, directory] : RootedPaths(with_folders_)) remove_folder_in(root, directory);
  for (std::size_t i = count; i-- > 0;) set_directory_mode(i);
  sync_paths(directories_above(steps_));
}

void RestoreWriter::open_up_directory(std::size_t index) {
  const FileChange& step = steps_[index];
  if (!step.before.is_directory() && !step.after.is_directory()) return;
  const Fd directory = open_directory_of(step);
  if (directory && (status_of(directory).mode & S_IRWXU) != S_IRWXU) {
    set_mode(directory, status_of(directory).mode | S_IRWXU);
  }
}

void RestoreWriter::prepare(std::size_t index) {
  const FileChange& step = steps_[index];
  const Place place = Place::of(step.root_path, step.path);
  const FileVersion found = version_at(place, step);
  if (is_in_state(found, step.after)) return;
  if (!is_in_state(found, step.before) && (found.exists() || !needs_clearing(step))) {
    skipped_[index] = changed_meanwhile;
    return;
  }
  due_[index] = true;

  // The nearest directory that exists is on the same file system, and stays.
  fs::path path = step.path;
  Place nearest = Place::of(step.root_path, path);
  while (!nearest.directory) nearest = Place::of(step.root_path, path = path.parent_path());
  if (!may_write(nearest.directory, ".")) throw system_error("change " + step.label());
  if (!step.after.has_content()) return;
  drafts_[index] = path.parent_path();
  write_draft(step, place, temporary_place(step, path.parent_path(), "new", index));
}

void RestoreWriter::write_draft(const FileChange& step, const Place& place, const Place& draft) {
  const ObjectId content = stored_id(step.after.content);
  if (step.after.kind == EntryKind::link) {
    if (!try_create_link(draft.directory, draft.name, objects_.read(content)))
      throw system_error("write " + step.label());
    return;
  }
  const Fd file = try_create_file(draft.directory, draft.name);
  if (!file) throw system_error("write " + step.label());
  try {
    objects_.stream(content, [&](std::string_view bytes) { write_all(file.get(), bytes); });
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("cannot restore {}: {}", step.label(), error.what()), error.hint());
  }
  if (step.before.kind == EntryKind::file) {
    if (const Fd old = try_open_beneath(place.directory, place.name, OpenAs::input)) copy_attributes(old, file);
  }
  set_mode(file, step.after.mode);
}

void RestoreWriter::sync_drafts() const {
  RootedPaths paths;
  for (const auto& [index, directory] : drafts_) {
    paths.emplace(steps_[index].root_path, directory / folder_ / unseen_by_git / temporary_name("new", index));
  }
  sync_paths(paths);
}

void RestoreWriter::clear(std::size_t index) {
  const FileChange& step = steps_[index];
  if (!due_[index] || !needs_clearing(step)) return;
  const Place place = Place::of(step.root_path, step.path);
  if (!place.directory) return;
  if (step.before.is_directory()) {
    remove_folder_in(step.root_path, step.path);
    if (try_remove(place.directory, place.name, FileType::directory) || errno == ENOENT) return;
    if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR) throw system_error("remove " + step.label());
    skipped_[index] = "it holds something that Banyan has no copy of";
    return;
  }
  const Place swapped = temporary_place(step, fs::path(step.path).parent_path(), "old", index);
  if (try_rename(place.directory, place.name, swapped.directory, swapped.name)) {
    discard_or_return(index, swapped, place);
  } else if (errno != ENOENT) {
    throw system_error("remove " + step.label());
  }
}

void RestoreWriter::fill(std::size_t index) {
  const FileChange& step = steps_[index];
  if (!due_[index] || !step.after.exists()) return;
  const Place place = Place::of(step.root_path, step.path);
  if (!place.directory) skipped_.emplace(index, "something else is in the place of its directory");
  if (step.after.is_directory()) {
    if (skipped_.contains(index) || try_create_directory(place.directory, place.name, S_IRWXU)) return;
    if (errno != EEXIST) throw system_error("create " + step.label());
    if (!version_at(place, step).is_directory()) skipped_[index] = changed_meanwhile;
    return;
  }
  const Place draft = temporary_place(step, drafts_.at(index), "new", index);
  if (!skipped_.contains(index)) {
    if (step.before.has_content()) {
      swap_in(index, draft, place);
      return;
    }
    if (try_rename(draft.directory, draft.name, place.directory, place.name)) return;
    if (errno != EEXIST) throw system_error("create " + step.label());
    skipped_[index] = changed_meanwhile;
  }
  try_remove(draft.directory, draft.name, FileType::file);
}

void RestoreWriter::swap_in(std::size_t index, const Place& draft, const Place& place) {
  const FileChange& step = steps_[index];
  // Renamed first, so that the user's file never has a draft's name, under which a cleanup would not look at it.
  const Place swapped = temporary_place(step, fs::path(step.path).parent_path(), "old", index);
  if (!try_rename(draft.directory, draft.name, swapped.directory, swapped.name)) {
    throw system_error("write " + step.label());
  }
  if (try_exchange(swapped.directory, swapped.name, place.directory, place.name)) {
    discard_or_return(index, swapped, place);
    return;
  }
  // NFS and some FUSE file systems cannot exchange.
  if (errno != ENOENT && errno != EINVAL) throw system_error("replace " + step.label());
  if (version_at(place, step) != step.before) {
    skipped_[index] = changed_meanwhile;
    try_remove(swapped.directory, swapped.name, FileType::file);
  } else if (!try_replace(swapped.directory, swapped.name, place.directory, place.name)) {
    throw system_error("replace " + step.label());
  }
}

void RestoreWriter::discard_or_return(std::size_t index, const Place& swapped, const Place& place) {
  const FileChange& step = steps_[index];
  const auto discard_if_held = [&] {
    const FileVersion found = version_at(swapped, step);
    if (found != step.before && found != step.after) return false;
    if (found.exists() && !try_remove(swapped.directory, swapped.name, FileType::file)) {
      throw system_error("remove a temporary file beside " + step.label());
    }
    return true;
  };
  if (discard_if_held()) return;
  skipped_[index] = changed_meanwhile;
  if (try_rename(swapped.directory, swapped.name, place.directory, place.name)) return;
  const FileVersion found = version_at(place, step);
  if ((found == step.after || found == step.before) &&
      try_exchange(swapped.directory, swapped.name, place.directory, place.name) && discard_if_held()) {
    return;
  }
  const std::string kept = folder_ + '-' + temporary_name("old", index);
  try_rename(swapped.directory, swapped.name, place.directory, kept);
  skipped_[index] += ", and another version of it is kept beside it as " + kept;
}

void RestoreWriter::set_directory_mode(std::size_t index) {
  const FileChange& step = steps_[index];
  const FileVersion& wanted = step.after.is_directory() ? step.after : step.before;
  if (!wanted.is_directory()) return;
  const Fd directory = open_directory_of(step);
  if (!directory) return;
  set_mode(directory, wanted.mode);
  if (status_of(directory).mode != wanted.mode) skipped_.emplace(index, "its mode cannot be set");
}

void RestoreWriter::clean_up() {
  // A journal from before there were folders has its temporary files beside the others, with these names.
  const std::array<std::string, 2> prefixes{fmt::format("{}/{}/", folder_, unseen_by_git), folder_ + '-'};
  const RootedPaths directories = directories_above(steps_);
  for (const std::string& prefix : prefixes) {
    for (const auto& [root, path] : directories) {
      const fs::path drafts = path / (prefix + "new-");
      const Fd directory = try_open_beneath(try_open_canonical(root), drafts.parent_path(), OpenAs::directory);
      if (!directory) continue;
      for (const DirectoryEntry& entry : list_entries(directory)) {
        if (entry.name.starts_with(drafts.filename().native())) try_remove(directory, entry.name, FileType::file);
      }
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Place swapped =
          Place::of(steps_[i].root_path, fs::path(steps_[i].path).parent_path() / (prefix + temporary_name("old", i)));
      if (!swapped.directory || !try_status(swapped.directory, swapped.name)) continue;
      discard_or_return(i, swapped, Place::of(steps_[i].root_path, steps_[i].path));
    }
  }
  for (const auto& [root, path] : directories) remove_folder_in(root, path);
}

}  // namespace banyan
