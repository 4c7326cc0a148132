#pragma once

#include "sandbox/plan.h"

namespace banyan {

/// The part of a plan that holds what the user's tools keep under HOME: copies and private directories, in place of
/// the real ones.
class ToolFiles {
 public:
  /// `granted` are the canonical paths that the user has granted.
  ToolFiles(MountTable& mounts, const SandboxPolicy& sandbox, SandboxPlan& planned, bool landlock,
            std::vector<fs::path> granted);

  /// Whether the sandbox shows a canonical path because it lies in a root or a grant. Then it stays as it is.
  bool is_users_choice(const fs::path& real) const;

  /// Where to mount a file's copy. In place of a link rather than behind it, unless the sandbox shows that link.
  fs::path place_for(const fs::path& spelling, const fs::path& real) const;

  /// The copy for a place. Sandboxes that must see other content there give another `variant`.
  fs::path copy_for(const fs::path& place, std::string_view variant) const;

  /// Shows the text read-only. The copy is rewritten in place, so sandboxes that are running see it too.
  void show_copy(const fs::path& place, const fs::path& copy, std::string_view text) const;

  /// Makes a path private, writable and lasting, and returns the directory that stands in for it. Empty if the path is
  /// the user's choice, or cannot be replaced.
  fs::path make_private(const fs::path& path) const;

  /// The path that a variable holds, if it is absolute.
  fs::path moved_by(std::string_view variable_name, const fs::path& otherwise = {}) const;

  /// With a leading `~` expanded.
  fs::path expanded(const std::string& typed) const;

  MountTable& table;
  const SandboxPolicy& policy;
  SandboxPlan& plan;
  const bool for_landlock;
  const fs::path home;

 private:
  std::vector<fs::path> granted_;
};

/// A small regular file by its canonical path; nothing if it is missing, or has become a link.
std::optional<std::string> read_tool_file(const fs::path& real);

}  // namespace banyan
