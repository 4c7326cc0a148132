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
  for (fs::path above = file; !status && above.has_relative_path();)
    status = try_followed_status(above = above.parent_path());
  if (status) newest_ns_ = std::max(newest_ns_, status->changed_ns);
}

void StateFingerprint::add(const Repository& repository, const std::string& upstream) {
  for (const char* name : {"index", "HEAD", "config.worktree", "info/sparse-checkout"}) add(repository.git_dir / name);
  for (const char* name :
       {"config", "packed-refs", "reftable/tables.list", "info/attributes", "info/exclude", "shallow"}) {
    add(repository.common_dir / name);
  }
  const std::string head = read_file(repository.git_dir / "HEAD", 4096).value_or("");
  if (head.starts_with("ref: ")) add(repository.common_dir / trim(std::string_view(head).substr(5)));
  if (upstream.empty()) return;
  for (const char* place : {"refs/remotes", "refs/heads", "refs"}) add(repository.common_dir / place / upstream);
}

bool StateFingerprint::held_since(Timestamp time) const { return is_settled_by(newest_ns_, time); }

}  // namespace banyan
