#include "direction/refs/held_locks.h"

#include <fmt/format.h>

#include "base/text.h"
#include "git/config.h"
#include "git/refs.h"

namespace banyan {

std::vector<fs::path> locks_of_head(const Repository& repository) {
  constexpr std::string_view symbolic = "ref: ";
  std::vector<fs::path> locks{repository.git_dir / "HEAD.lock", repository.common_dir / "reftable/tables.list.lock"};
  const std::string head(trim(read_git_file(repository.git_dir / "HEAD")));
  if (head.starts_with(symbolic) && is_ref_value(head))
    locks.push_back(repository.common_dir / (head.substr(symbolic.size()) + ".lock"));
  return locks;
}

Error held_by_another_git(const fs::path& lock) {
  return {ErrorKind::refused, fmt::format("another git has locked {}", lock.string()),
          "Let it end. If none is running, delete that file."};
}

void require_unlocked(const std::vector<fs::path>& locks) {
  constexpr int patience_ms = 1000;
  constexpr int step_ms = 20;
  int waited = 0;
  for (const fs::path& lock : locks) {
    // Whoever writes the file next clears one that an exchange has left.
    for (; entry_exists(lock) && !read_git_file(lock).starts_with("Banyan is writing"); waited += step_ms) {
      if (waited >= patience_ms) throw held_by_another_git(lock);
      wait_readable({}, step_ms);
    }
  }
}

}  // namespace banyan
