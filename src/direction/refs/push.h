#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "direction/direction.h"
#include "git/user_hooks.h"
#include "sandbox/sandbox.h"

namespace banyan {

enum class PushOutcome { unchanged, ready, up_to_date, pushed, forced, rejected, failed, refused, uncommitted };

std::string_view name_of(PushOutcome outcome);

/// One repository's part in a push.
struct Push {
  const Worktree* tree = nullptr;
  PushOutcome outcome = PushOutcome::ready;
  std::string commit;
  std::string remote;
  std::vector<std::string> urls;
  std::string last_seen;  // where the remote's branch was when it was last fetched or pushed
  std::string detail;     // why it failed
  std::string doubt;      // which address a session has given the remote, if one has

  bool went_wrong() const { return outcome >= PushOutcome::rejected; }
};

/// Works out what would be pushed where, without the network. An empty `remote` leaves the choice to git's settings.
/// `policy` is that of a mainline session.
Push plan_push(const Direction& direction, const Worktree& tree, const std::string& remote,
               const SandboxPolicy& policy);

/// The hooks of a work tree, run by `git`, for `ask_pre_push_hook`.
UserHooks hooks_for_push(const Push& push, const Git& git, const fs::path& work_tree, HookOptions options);

/// Runs it as git would, but for the remote's commit, which is the one last seen. If it fails the push is `refused`.
void ask_pre_push_hook(Push& push, const UserHooks& hooks);

/// Credentials are out of a sandbox's reach, so this runs outside. It therefore takes only the objects and the URL from
/// the repository, and none of its hooks or settings. `force` replaces the remote's branch if that is at `last_seen`.
void carry_out(Push& push, bool force, const SandboxPolicy& policy, const std::stop_token& stop);

}  // namespace banyan
