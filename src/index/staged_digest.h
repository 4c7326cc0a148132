#pragma once

#include <string>

#include "git/repository.h"

namespace banyan {

/// What a repository's index stages. It stays the same when git only refreshes the index, as `git status` does.
class StagedDigest {
 public:
  /// Reads the index only if it may have changed since the last call.
  void update(const Repository& repository);

  /// Changes whenever the index is written.
  const std::string& file() const { return file_; }
  const std::string& digest() const { return digest_; }

 private:
  std::string file_;
  std::string digest_;
  bool settled_ = false;
};

}  // namespace banyan
