#include "git/state_fingerprint.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "os/file_times.h"

namespace banyan {

void StateFingerprint::add(const fs::path& file) {
  auto status = try_followed_status(file);
  const auto numbers =
      status ? std::array{static_cast<std::int64_t>(status->inode), status->changed_ns} : std::array<std::int64_t, 2>{};
  text_.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
  // A file that has just been deleted leaves its time on its directory.
  fs::path above = file;
  while (!status && above.has_relative_path()) status = try_followed_status(above = above.parent_path());
  if (!status) return;
  if (above != file && git_dirs_.contains(above)) {
    absent_from_git_dir_[file] = status->changed_ns;
  } else {
    newest_ns_ = std::max(newest_ns_, status->changed_ns);
  }
}

void StateFingerprint::add(const Repository& repository, const std::string& upstream) {
  add(repository.git_dir / "index");
  add_all_but_index(repository, upstream);
}

void StateFingerprint::add_all_but_index(const Repository& repository, const std::string& upstream) {
  git_dirs_.insert({repository.git_dir, repository.common_dir});
  for (const char* name : {"HEAD", "config.worktree", "info/sparse-checkout"}) add(repository.git_dir / name);
  for (const char* name :
       {"config", "packed-refs", "reftable/tables.list", "info/attributes", "info/exclude", "shallow"}) {
    add(repository.common_dir / name);
  }
  const std::string head = read_file(repository.git_dir / "HEAD", 4096).value_or("");
  if (head.starts_with("ref: ")) add(repository.common_dir / trim(std::string_view(head).substr(5)));
  if (upstream.empty()) return;
  for (const char* place : {"refs/remotes", "refs/heads", "refs"}) add(repository.common_dir / place / upstream);
}

bool StateFingerprint::held_since(Timestamp time) const { return held_since(time, {}); }

bool StateFingerprint::held_since(Timestamp time, const StateFingerprint& before) const {
  return is_settled_by(newest_ns_, time) && std::ranges::all_of(absent_from_git_dir_, [&](const auto& absent) {
           return is_settled_by(absent.second, time) || before.absent_from_git_dir_.contains(absent.first);
         });
}

}  // namespace banyan
