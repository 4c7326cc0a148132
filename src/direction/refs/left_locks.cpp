#include "direction/refs/left_locks.h"

#include <fcntl.h>

#include <algorithm>
#include <mutex>

#include "base/ids.h"
#include "base/text.h"
#include "git/repository.h"
#include "git/trees.h"
#include "os/file_times.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::int64_t longest_ref_update_ns = 10'000'000'000;
constexpr int dying_git_patience_ms = 1000;

const std::string& own_note_prefix() {
  static const std::string prefix = new_id('d');
  return prefix;
}

fs::path ref_update_notes(const Directories& directories) { return directories.data / "ref-updates"; }

bool git_is_running_in(const fs::path& git_dir) {
  return std::ranges::any_of(entries_of_type("/proc", fs::file_type::directory), [&](const fs::path& process) {
    std::error_code not_ours;
    if (!fs::read_symlink(process / "exe", not_ours).filename().native().starts_with("git")) return false;
    const fs::path directory = fs::read_symlink(process / "cwd", not_ours);
    if (not_ours) return false;
    const auto repository = enclosing_repository(directory);
    return is_within(directory, git_dir) ||
           (repository && (repository->git_dir == git_dir || repository->common_dir == git_dir));
  });
}

/// False if some stay, since a git is running.
bool clear_locks_made(const fs::path& git_dir, std::vector<fs::path> locks, std::int64_t from_ns, std::int64_t to_ns,
                      int patience_ms) {
  const auto holder = [&](const fs::path& lock) { return try_open_canonical((git_dir / lock).parent_path()); };
  for (int waited = 0;; waited += 50) {
    const bool running = git_is_running_in(git_dir);
    std::erase_if(locks, [&](const fs::path& lock) {
      const auto status = try_status(holder(lock), lock.filename());
      return !status || status->changed_ns < from_ns || status->changed_ns > to_ns;
    });
    if (locks.empty() || !running) break;
    if (waited >= patience_ms) return false;
    wait_readable({}, 50);
  }
  for (const fs::path& lock : locks) try_remove(holder(lock), lock.filename(), FileType::file);
  return true;
}

bool clear_noted_locks(const fs::path& note, int patience_ms) {
  const auto written = try_followed_status(note);
  const std::string content = read_file(note).value_or("");
  const auto fields = split(content, '\0');
  if (!written || fields.empty()) return true;
  std::vector<fs::path> locks{"packed-refs.new", "packed-refs.lock"};
  for (std::size_t at = 1; at < fields.size(); ++at) locks.emplace_back(std::string(fields[at]) + ".lock");
  return clear_locks_made(fields[0], std::move(locks), written->modified_ns,
                          written->modified_ns + longest_ref_update_ns, patience_ms);
}

}  // namespace

RefUpdate::RefUpdate(const Directories& directories, const fs::path& common_dir, const std::vector<std::string>& refs)
    : note_(ref_update_notes(directories) / (own_note_prefix() + new_id('r'))) {
  try {
    private_directory(note_.parent_path());
    write_all(open_file(note_, O_WRONLY | O_CREAT).get(), common_dir.string() + '\0' + nul_separated(refs));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A full disk must not keep a direction from being removed.
  }
}

RefUpdate::~RefUpdate() {
  std::error_code never_written;
  fs::remove(note_, never_written);
}

void LeftRefLocks::clear(const Directories& directories) {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(some_left_, false)) return;
  std::error_code none;
  for (const fs::path& note : std::vector<fs::path>(fs::directory_iterator(ref_update_notes(directories), none), {})) {
    if (note.filename().native().starts_with(own_note_prefix())) continue;
    std::error_code stays;
    if (clear_noted_locks(note, has_waited_ ? 0 : dying_git_patience_ms)) {
      fs::remove(note, stays);
    } else {
      some_left_ = true;
    }
  }
  has_waited_ = true;
}

void clear_left_worktree_locks(const fs::path& git_dir, std::int64_t made_by_ns) {
  const std::vector<fs::path> locks{"index.lock", "HEAD.lock"};
  if (std::ranges::none_of(locks, [&](const fs::path& lock) { return entry_exists(git_dir / lock); })) return;
  clear_locks_made(git_dir, locks, 0, made_by_ns, dying_git_patience_ms);
}

}  // namespace banyan
