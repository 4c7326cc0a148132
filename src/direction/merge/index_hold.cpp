#include "direction/merge/index_hold.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/scope_exit.h"
#include "git/trees.h"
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
  const ScopeExit remove_draft([&] { try_remove(directory_, held_index, FileType::file); });
  write_all(create(held_index).get(), hold_signature);
  if (try_rename(directory_, held_index, directory_, "index.lock")) return;
  throw errno == EEXIST ? index_in_use(git_dir_) : system_error("lock " + git_dir_.string());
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
  for (const char* name : {held_index, "banyan-index.lock"}) try_remove(directory_, name, FileType::file);
  if (index) copy_index(index, create(held_index));
}

void IndexHold::publish() const {
  if (!try_replace(directory_, held_index, directory_, "index") && errno != ENOENT) {
    throw system_error("replace the index in " + git_dir_.string());
  }
}

void IndexHold::change(const Git& git, const std::function<void(const Git&)>& work) const {
  begin_with(try_open_beneath(directory_, "index", OpenAs::input));
  work(git.with({{"GIT_INDEX_FILE", git_dir_ / held_index}}));
  publish();
}

void IndexHold::replace_with(const fs::path& copy) const {
  begin_with(open_file(copy, O_RDONLY));
  publish();
}

}  // namespace banyan
