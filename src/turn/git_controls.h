#pragma once

#include <map>
#include <string>
#include <vector>

#include "os/files.h"

namespace banyan {

class SessionScope;

/// The files by which a repository tells the user's own git to run programs, as they are at one moment.
/// The sandbox protects most of them, but not a new one, nor one that was replaced from outside meanwhile.
class GitControls {
 public:
  /// Finding nested repositories needs the file tables, which a session without checkpoints may be too large for.
  GitControls(const SessionScope& session, bool with_nested);

  /// A warning that names what differs in `later`, or nothing.
  std::vector<std::string> warnings_about(const GitControls& later) const;

 private:
  void add_work_tree(const fs::path& work_tree);
  void add_git_directory(const fs::path& directory, int depth);
  void add_file(const fs::path& file);
  /// Git copies the mainline's `config.worktree` to a new worktree, and a direction's sandbox makes an empty one.
  bool comes_with_a_worktree(const fs::path& file, std::size_t fingerprint) const;

  std::map<fs::path, std::size_t> fingerprints_;
};

}  // namespace banyan
