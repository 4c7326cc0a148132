#pragma once

#include <set>

#include "base/error.h"
#include "git/git.h"

namespace banyan {

class HookRefusal : public Error {
 public:
  HookRefusal(const std::string& message, std::string hint, bool was_killed)
      : Error(ErrorKind::refused, message, std::move(hint)), killed(was_killed) {}

  bool killed;  // so a git of its own may have left a lock
};

struct HookOptions {
  fs::path home;
  std::function<std::string(const fs::path&)> grant_command;  // that shows a path in the sandbox
  std::chrono::seconds timeout{};
  std::stop_token stop;
  std::function<void(const std::string&)> notice;  // is given their output
};

/// One work tree's hooks, for what Banyan does with plumbing in place of `git commit`, `merge` and `push`. Git finds
/// and runs them, so it does not matter whether they are files or settings. All of it happens in `git`'s sandbox.
class UserHooks {
 public:
  /// `name` is the repository's, for messages.
  UserHooks(Git git, const fs::path& work_tree, std::string name, HookOptions options);

  /// Also true of one that the sandbox lacks, which then refuses.
  bool has(const std::string& event) const { return events_.contains(event) || hidden_.contains(event); }

  /// Throws `HookRefusal` if the sandbox lacks this hook of the user's, which git would pass over without a word.
  void require_in_sight(const std::string& event) const;
  /// Runs it. Throws `HookRefusal`, with `hint`.
  void require(const std::string& event, const std::vector<std::string>& arguments, const std::string& hint,
               const std::string& input = {}) const;
  /// For a hook that can stop nothing: a failure is a warning.
  void tell(const std::string& event, const std::vector<std::string>& arguments) const;

  /// Writes a file of the work tree's git directory, and returns its path as hooks see it.
  std::string write_file(const std::string& name, const std::string& content) const;
  /// Such a file's text, tidied as git does a message.
  std::string read_message(const std::string& path) const;

 private:
  ProcessResult run(const std::string& event, const std::vector<std::string>& arguments,
                    const std::string& input) const;

  Git git_;
  std::string name_;
  HookOptions options_;
  fs::path directory_;
  std::set<std::string> events_;
  std::set<std::string> hidden_;
};

}  // namespace banyan
