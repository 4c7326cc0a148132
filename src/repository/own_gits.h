#pragma once

#include <map>
#include <mutex>

#include "git/changes.h"
#include "session/session_scope.h"

namespace banyan {

/// The gits of one operation in one scope, with hooks off. They share a sandbox, and remember what they learn of
/// objects. It can be used from several threads.
class OwnGits {
 public:
  /// Where a ref is moved. Only in the repository itself is it known at once whether it has.
  enum class RefMoves : std::uint8_t { in_view, in_repository };

  explicit OwnGits(SessionScope session, RefMoves moves = RefMoves::in_view)
      : session_(std::move(session)), moves_(moves) {}

  Git in(const fs::path& directory);

  /// Of the whole repository at this top directory. Only what has changed since the last one is looked at.
  RepositoryStatus status(const fs::path& work_tree, const std::stop_token& stop = {});

 private:
  ProcessRunner new_runner() const;

  const SessionScope session_;
  const RefMoves moves_;
  std::mutex mutex_;
  ProcessRunner runner_;
  std::map<fs::path, Git> gits_;
};

}  // namespace banyan
