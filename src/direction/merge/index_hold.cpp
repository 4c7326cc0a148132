#include "direction/merge/index_hold.h"

#include <fcntl.h>

#include <algorithm>

#include "base/error.h"
#include "base/scope_exit.h"
#include "direction/refs/held_locks.h"
#include "git/index_image.h"
#include "os/file_times.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::string_view hold_signature =
    "Banyan is merging here. If it has ended, any Banyan command finishes that.\n";
constexpr const char* held_index = "banyan-index";
// Git's own draft of that. No view copies a lock.
constexpr const char* held_index_lock = "banyan-index.lock";

bool is_signed_lock(const Fd& git_dir) {
  const Fd lock = try_open_beneath(git_dir, "index.lock", OpenAs::input);
  if (!lock || status_of(lock).type != FileType::file || status_of(lock).size != hold_signature.size()) return false;
  return read_all(lock.get()) == hold_signature;
}

}  // namespace

void IndexHold::require_free(const fs::path& git_dir) {
  const Fd directory = try_open_canonical(git_dir);
  if (!is_signed_lock(directory)) require_unlocked({git_dir / "index.lock"});
}

void IndexHold::release(const fs::path& git_dir) {
  const Fd directory = try_open_canonical(git_dir);
  for (const char* name : {held_index, held_index_lock}) try_remove(directory, name, FileType::file);
  if (is_signed_lock(directory)) try_remove(directory, "index.lock", FileType::file);
}

IndexHold::IndexHold(fs::path git_dir) : git_dir_(std::move(git_dir)), directory_(try_open_canonical(git_dir_)) {
  if (!directory_) throw system_error("open " + git_dir_.string());
  require_free(git_dir_);
  if (is_signed_lock(directory_)) return;
  const ScopeExit remove_draft([&] { try_remove(directory_, held_index, FileType::file); });
  write_all(create(held_index).get(), hold_signature);
  if (try_rename(directory_, held_index, directory_, "index.lock")) return;
  throw errno == EEXIST ? held_by_another_git(git_dir_ / "index.lock") : system_error("lock " + git_dir_.string());
}

IndexHold::~IndexHold() { release(git_dir_); }

Fd IndexHold::create(const std::string& name) const {
  try_remove(directory_, name, FileType::file);
  Fd file = try_create_file(directory_, name);
  if (!file) throw system_error("write in " + git_dir_.string());
  return file;
}

void IndexHold::begin_with(const Fd& index) const {
  if (!index && errno != ENOENT) throw system_error("read the index of " + git_dir_.string());
  for (const char* name : {held_index, held_index_lock}) try_remove(directory_, name, FileType::file);
  if (index) copy_index(index, create(held_index));
}

void IndexHold::publish(const char* draft) const {
  if (!try_replace(directory_, draft, directory_, "index") && errno != ENOENT) {
    throw system_error("replace the index in " + git_dir_.string());
  }
}

void IndexHold::change(const Git& git, const std::function<void(const Git&)>& work) const {
  begin_with(try_open_beneath(directory_, "index", OpenAs::input));
  work(git.with({{"GIT_INDEX_FILE", git_dir_ / held_index}}));
  publish(held_index);
}

void IndexHold::write(const char* name, std::string_view bytes, std::int64_t modified_ns) const {
  const Fd file = create(name);
  write_all(file.get(), bytes);
  if (const Fd index = try_open_beneath(directory_, "index", OpenAs::input)) copy_attributes(index, file);
  if (modified_ns != 0) set_modified(file, modified_ns);
}

void IndexHold::change_part(const Git& git, const fs::path& work_tree, const std::vector<TreeChange>& staged,
                            const std::vector<TreeChange>& changes, const std::function<void(const Git&)>& work) const {
  std::vector<std::string> paths = paths_of(changes);
  std::ranges::move(paths_of(staged), std::back_inserter(paths));
  if (paths.empty()) return;
  const std::size_t id_size = (staged.empty() ? changes : staged).front().id_size();
  const IndexImage index = IndexImage::read(git_dir_, id_size);
  if (!index.can_be_edited() || paths.size() > most_paths_in_part) {
    return change(git, [&](const Git& held) {
      set_index_entries(held, entries_after(staged));
      if (!changes.empty()) work(held);
    });
  }
  const IndexEntries part = index.part_for(paths);
  IndexEntries after = with_staged(part, entries_after(staged));
  std::int64_t modified_ns = 0;
  if (!changes.empty()) {
    try_remove(directory_, held_index_lock, FileType::file);
    write(held_index, format_index(after, id_size, INT64_MAX), index.modified_ns());
    work(git_on_plain_index(git, git_dir_ / held_index));
    const std::string bytes = read_index_file(git_dir_ / held_index);
    const auto written = try_status(directory_, held_index);
    if (bytes.empty() || !written) throw Error(ErrorKind::failed, "git has lost the index in " + git_dir_.string());
    after = parse_index(bytes, id_size, nullptr);
    modified_ns = written->modified_ns;
  }
  if (index.needs_its_time(open_canonical(work_tree))) modified_ns = index.modified_ns();
  write(held_index_lock, index.with(part, after), modified_ns);
  publish(held_index_lock);
}

void IndexHold::replace_with(const fs::path& copy) const {
  begin_with(open_file(copy, O_RDONLY));
  publish(held_index);
}

}  // namespace banyan
