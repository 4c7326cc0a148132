#pragma once

#include "sandbox/sandbox.h"
#include "signing/baselines.h"

namespace banyan {

/// What the user's own git would sign with in one place, read outside the sandbox.
///
/// Git reads the files, since only it knows all of `includeIf`; `git config` runs no program. Each value comes with its
/// file, and asking for one that a session may have written throws.
class SigningSettings {
 public:
  /// `directory` is what the sandbox says of itself, and only chooses among the scope's repositories. `baselines` has
  /// one for each root.
  SigningSettings(const SandboxPolicy& policy, const std::vector<std::shared_ptr<const RootBaseline>>& baselines,
                  const fs::path& directory);

  /// Keys are in lower case. Empty if it is not set.
  std::string text(const std::string& key) const;
  /// With `~` expanded, and relative to the work tree.
  fs::path path(const std::string& key) const;
  /// For a setting that names something to run, which must come from a file that no session can write.
  std::string command(const std::string& key) const;

  /// `Name <address>`, as git would write the committer.
  std::string identity() const;

  /// Runs a program as the user, unconfined and without a terminal. Throws if a session can write it.
  ProcessResult run(std::vector<std::string> argv, const RunOptions& options, const Environment& more = {}) const;

 private:
  enum class Source {
    user,      // no session can have written it
    old,       // sessions can write its file, and have not since the baseline
    doubtful,  // a running session may have written it
  };
  struct Value {
    std::string text;
    fs::path file;
    Source source = Source::user;
  };

  void read(const std::optional<Repository>& repository, const RootBaseline* baseline);
  Source source_of(const GitConfigEntry& entry, const fs::path& file, bool included_safely,
                   const RootBaseline* baseline) const;
  bool is_out_of_sessions_reach(const fs::path& path) const;

  const SandboxPolicy& policy_;
  std::vector<fs::path> untrusted_;
  fs::path work_tree_ = "/";
  Timestamp since_;
  std::map<std::string, Value> values_;
};

}  // namespace banyan
