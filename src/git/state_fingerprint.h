#pragma once

#include <map>
#include <set>
#include <string>

#include "base/time.h"
#include "git/repository.h"

namespace banyan {

/// The statuses of the files that an answer of git's depends on, beside those of the work tree.
class StateFingerprint {
 public:
  /// The file need not exist.
  void add(const fs::path& file);

  /// Its index, HEAD, branch and settings. `upstream` is as `git status` names it, or empty.
  void add(const Repository& repository, const std::string& upstream);
  void add_all_but_index(const Repository& repository, const std::string& upstream);

  const std::string& text() const { return text_; }

  /// Whether all was already as it is now well before this time, so that git, started then, saw just this.
  bool held_since(Timestamp time) const;
  /// The same, given one that was taken just before that time. Each passing lock redates a git directory, so this takes
  /// a file that both lack there for absent all along.
  bool held_since(Timestamp time, const StateFingerprint& before) const;

 private:
  std::set<fs::path> git_dirs_;
  std::map<std::string, std::int64_t> absent_from_git_dir_;  // with that directory's time
  std::string text_;
  std::int64_t newest_ns_ = 0;
};

}  // namespace banyan
