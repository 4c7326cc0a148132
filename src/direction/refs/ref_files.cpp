#include "direction/refs/ref_files.h"

#include <algorithm>
#include <cerrno>
#include <thread>

#include "base/error.h"
#include "base/time.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_git_file = 256 << 20;
constexpr Timestamp abandoned_lock_ms = 2000;

}  // namespace

std::string read_beneath(const Fd& directory, const std::string& relative) {
  const Fd file = try_open_beneath(directory, relative, OpenAs::input);
  if (!file) return {};
  const FileStatus status = status_of(file);
  return status.type == FileType::file && status.size <= largest_git_file ? read_all(file.get()) : "";
}

LockedGitFile::LockedGitFile(const Fd& git_dir, const std::string& relative)
    : directory_(try_open_beneath(git_dir, ".", OpenAs::directory)), name_(fs::path(relative).filename()) {
  for (const fs::path& part : fs::path(relative).parent_path()) {
    if (!directory_) break;
    try_create_directory(directory_, part, 0700);
    directory_ = try_open_beneath(directory_, part, OpenAs::directory);
  }
  if (!directory_) throw system_error("open the folder of " + relative);
  const Timestamp started = now();
  for (lock_ = try_create_file(directory_, lock_name()); !lock_; lock_ = try_create_file(directory_, lock_name())) {
    if (errno != EEXIST || now() - started > 2 * abandoned_lock_ms) throw system_error("lock " + relative);
    const auto held = try_status(directory_, lock_name());
    if (held && now() - (held->changed_ns / 1'000'000) > abandoned_lock_ms) {
      try_remove(directory_, lock_name(), held->type);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

LockedGitFile::~LockedGitFile() {
  if (lock_) try_remove(directory_, lock_name(), FileType::file);
}

void LockedGitFile::commit(std::string_view content) {
  if (content.empty()) {
    try_remove(directory_, name_, FileType::file);
    return;
  }
  write_all(lock_.get(), content);
  if (!try_sync(lock_) || !try_replace(directory_, lock_name(), directory_, name_))
    throw system_error("write " + name_);
  lock_.close();
}

}  // namespace banyan
