#pragma once

#include "direction/merge/merge_host.h"
#include "git/user_hooks.h"
#include "repository/repositories.h"

namespace banyan {

/// The session's git for a commit of the user's kind: it can sign, and its hooks are confined as any command is.
Git users_git(const SessionScope& session, const fs::path& directory);

/// What `UserHooks` needs to know of a session. Running them also takes a time limit and a listener.
HookOptions hook_surroundings(const SessionScope& session);

/// Git in the sandbox does not see the locks in the repository, which would keep its commit from arriving there.
void require_unlocked_for_commit(const ScopedRepository& repository);

struct CommitManner {
  bool no_verify = false;
  std::string reflog_action;  // in place of "commit"
  // If they are at hand already.
  std::optional<Git> git;
  std::optional<Customs> customs;
};

struct Committed {
  std::string id;
  std::vector<std::string> files;  // as `root:path`
  std::string hook_output;
};

/// Commits the present content of `paths`, new files too, and leaves whatever else is staged as it is. Without paths it
/// commits what is staged. Paths are relative to the repository's `directory`. Refuses to record a change to a file
/// that the session cannot write. The user's hooks run, in the sandbox, and it is signed if theirs are.
///
/// It cannot be cancelled: a git that is killed in a hook leaves the index locked.
Committed commit_changes(const SessionScope& session, const ScopedRepository& repository, const std::string& message,
                         const std::vector<std::string>& paths, const CommitManner& manner = {});

}  // namespace banyan
