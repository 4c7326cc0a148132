#include "direction/trash.h"

#include <fmt/format.h>

#include "base/ids.h"
#include "base/thread.h"
#include "os/delete_tree.h"
#include "os/priority.h"

namespace banyan {
namespace {

constexpr std::string_view trashed_prefix = ".deleted-";  // no direction's directory starts with a dot

/// Folder by folder, so that a daemon which is told to stop need not finish.
void delete_until_stopped(const fs::path& folder, const std::stop_token& stop, int levels = 16) {
  for (const fs::path& inner :
       levels > 0 ? entries_of_type(folder, fs::file_type::directory) : std::vector<fs::path>()) {
    if (stop.stop_requested()) return;
    try {
      delete_until_stopped(inner, stop, levels - 1);
    } catch (const fs::filesystem_error&) {
      continue;  // This folder may be read-only, which deleting it as a whole deals with.
    }
  }
  if (!stop.stop_requested()) delete_tree(folder);
}

}  // namespace

fs::path directions_folder(const Directories& directories) {
  return fs::weakly_canonical(directories.data / "directions");
}

Trash::Trash(const Directories& directories, std::function<void(const fs::path&)> forget)
    : folder_(directions_folder(directories)), forget_(std::move(forget)) {
  if (!contents().empty()) start();
}

std::vector<fs::path> Trash::contents() const {
  std::vector<fs::path> folders = entries_of_type(folder_, fs::file_type::directory);
  std::erase_if(folders, [](const fs::path& each) { return !each.filename().native().starts_with(trashed_prefix); });
  return folders;
}

void Trash::put(const fs::path& directory) {
  std::error_code immovable;
  fs::rename(directory, folder_ / fmt::format("{}{}", trashed_prefix, new_id('t')), immovable);
  // A full disk may have no room for the new name.
  if (immovable) delete_tree(directory);
  const std::lock_guard lock(mutex_);
  gone_.push_back(directory);
  changed_.notify_all();
  if (!worker_.joinable()) start();
}

std::vector<std::string> Trash::failures() const {
  const std::lock_guard lock(mutex_);
  return failures_;
}

void Trash::start() { worker_ = start_thread(std::bind_front(&Trash::work, this)); }

void Trash::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  do {
    const std::vector<fs::path> gone = std::exchange(gone_, {});
    lock.unlock();
    for (const fs::path& directory : gone) forget_(directory);
    std::vector<std::string> failures;
    for (const fs::path& folder : contents()) {
      try {
        run_at(Priority::idle, [&] { delete_until_stopped(folder, stop); });
      } catch (const std::exception& cause) {
        failures.push_back(fmt::format("{} is left of a removed direction, and could not be deleted: {}",
                                       folder.string(), cause.what()));
      }
    }
    lock.lock();
    failures_ = std::move(failures);
  } while (changed_.wait(lock, stop, [&] { return !gone_.empty(); }) && !stop.stop_requested());
}

}  // namespace banyan
