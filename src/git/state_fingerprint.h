#pragma once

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

  const std::string& text() const { return text_; }

  /// Whether all was already as it is now well before this time, so that git, started then, saw just this.
  bool held_since(Timestamp time) const;

 private:
  std::string text_;
  std::int64_t newest_ns_ = 0;
};

}  // namespace banyan
