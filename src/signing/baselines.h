#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "base/time.h"
#include "git/config.h"
#include "git/repository.h"
#include "scope/scope.h"

namespace banyan {

/// A root's repository as it was before a session's process began to work there.
struct RootBaseline {
  std::optional<Repository> repository;
  std::map<fs::path, std::shared_ptr<const std::vector<GitConfigEntry>>> configs;  // its own files
  Timestamp taken = now();
};

/// A session can make a repository, and under Landlock rewrite one's config, until its turn ends. So processes that
/// overlap share the baseline of the first: a later one must not take what an earlier one wrote for the user's.
class Baselines {
 public:
  /// It is shared for as long as anyone holds it.
  std::shared_ptr<const RootBaseline> of(const Root& root);

 private:
  std::mutex mutex_;
  std::map<fs::path, std::weak_ptr<const RootBaseline>> roots_;
  std::map<fs::path, std::weak_ptr<const std::vector<GitConfigEntry>>> configs_;
};

}  // namespace banyan
