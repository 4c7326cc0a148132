#include "direction/index_hold.h"

#include <fmt/format.h>

#include "base/error.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::string_view hold_signature =
    "Banyan is merging here. If it has ended, any Banyan command finishes that.\n";
constexpr const char* held_index = "banyan-index";
constexpr int index_lock_patience_ms = 1000;  // an editor's `git status` has the lock for a moment

bool is_signed_lock(const Fd& git_dir) {
  const Fd lock = try_open_beneath(git_dir, "index.lock", OpenAs::input);
  if (!lock || status_of(lock).type != FileType::file || status_of(lock).size != hold_signature.size()) return false;
  return read_all(lock.get()) == hold_signature;
}

Error index_in_use(const fs::path& git_dir) {
  return {ErrorKind::refused, fmt::format("another git has locked {}", (git_dir / "index.lock").string()),
          "Let it end. If none is running, delete that file."};
}

}  // namespace

void IndexHold::require_free(const fs::path& git_dir) {
  const Fd directory = try_open_canonical(git_dir);
  for (int waited = 0; try_status(directory, "index.lock") && !is_signed_lock(directory); waited += 20) {
    if (waited >= index_lock_patience_ms) throw index_in_use(git_dir);
    wait_readable({}, 20);
  }
}

void IndexHold::release(const fs::path& git_dir) {
  const Fd directory = try_open_canonical(git_dir);
  for (const char* name : {held_index, "banyan-index.lock"}) try_remove(directory, name, FileType::file);
  if (is_signed_lock(directory)) try_remove(directory, "index.lock", FileType::file);
}

IndexHold::IndexHold(fs::path git_dir) : git_dir_(std::move(git_dir)), directory_(try_open_canonical(git_dir_)) {
  if (!directory_) throw system_error("open " + git_dir_.string());
  require_free(git_dir_);
  if (is_signed_lock(directory_)) return;
  write_all(create(held_index).get(), hold_signature);
  if (try_rename(directory_, held_index, directory_, "index.lock")) return;
  const Error cause = errno == EEXIST ? index_in_use(git_dir_) : system_error("lock " + git_dir_.string());
  try_remove(directory_, held_index, FileType::file);
  throw Error(cause);
}

IndexHold::~IndexHold() { release(git_dir_); }

Fd IndexHold::create(const std::string& name) const {
  try_remove(directory_, name, FileType::file);
  Fd file = try_create_file(directory_, name);
  if (!file) throw system_error("write in " + git_dir_.string());
  return file;
}

void IndexHold::change(const Git& git, const std::function<void(const Git&)>& work) const {
  for (const char* name : {held_index, "banyan-index.lock"}) try_remove(directory_, name, FileType::file);
  if (const Fd index = try_open_beneath(directory_, "index", OpenAs::input)) {
    const Fd copy = create(held_index);
    if (!try_copy_content(index, copy)) throw system_error("copy the index in " + git_dir_.string());
    copy_attributes(index, copy);
    // Git trusts what the index says of a file only if the file is older than the index.
    set_modified(copy, status_of(index).modified_ns);
  } else if (errno != ENOENT) {
    throw system_error("read the index in " + git_dir_.string());
  }
  work(git.with({{"GIT_INDEX_FILE", git_dir_ / held_index}}));
  if (!try_replace(directory_, held_index, "index") && errno != ENOENT) {
    throw system_error("replace the index in " + git_dir_.string());
  }
}

}  // namespace banyan
