#pragma once

#include "sandbox/sandbox.h"

// In a sandbox that can mount, a private view stands in for each git directory that it could write. See git/view/.
namespace banyan {

/// The work trees of a scope, which tell the views of its sessions from those of others.
std::vector<ViewRoot> view_roots(const Scope& scope);

/// The view that the sandboxes of this scope share of a repository.
ViewLayout view_layout(const SandboxPolicy& policy, const fs::path& common_dir);
ViewLayout view_layout(const SandboxPolicy& policy, const GitView& view);

/// Git on a real git directory, without hooks, in a sandbox that can write nothing else and fetches nothing.
Git carrying_git(const SandboxPolicy& policy, const fs::path& git_dir, std::vector<Grant> grants = {});
CarryingGit carrying_git(const SandboxPolicy& policy);

/// Brings the scope's repositories and their views in step. It comes before each command, checkpoint and answer about
/// git, and starts no process unless a pack is new. A failure becomes a notice, unless it is to be thrown.
void exchange_git(const SandboxPolicy& policy, bool throws = false);
/// The same as far as the repositories need it: a view that only lags behind may stay so.
void carry_out_git(const SandboxPolicy& policy, bool throws = false);

/// For a commit or a push of the user's kind: puts the user's hooks, name and signing back in the directory's view.
/// Returns the view's git directory; empty if there is none.
fs::path renew_view(const SandboxPolicy& policy, const fs::path& directory);

/// What the user has not been told yet, such as that a branch moved on both sides.
std::vector<std::string> take_view_notices(const SandboxPolicy& policy);

}  // namespace banyan
