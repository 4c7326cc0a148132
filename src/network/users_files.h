#pragma once

#include "sandbox/sandbox.h"

namespace banyan {

/// The user's own settings, as far as no session could have written them.
class UsersFiles {
 public:
  explicit UsersFiles(SandboxPolicy policy);

  fs::path home() const { return policy_.caller.home(); }
  bool trusts(const fs::path& path) const;
  /// Empty if it is missing or not trusted.
  std::string read(const fs::path& file) const;

  /// The caller's, without what leads to a place that a session can write.
  const Environment& env() const { return env_; }
  /// Where the variable points, if it is set.
  fs::path moved_by(std::string_view name, const fs::path& otherwise) const;
  std::optional<fs::path> program(const std::string& name) const;

 private:
  SandboxPolicy policy_;
  std::vector<fs::path> untrusted_;
  Environment env_;
};

}  // namespace banyan
