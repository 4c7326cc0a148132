#pragma once

#include <optional>

#include "git/refs.h"
#include "git/repository.h"
#include "os/files.h"

// A repository's refs without starting git, which with its sandbox takes longer than all else in opening or removing a
// small direction. Whatever is out of the ordinary is left to git, which the caller then asks.
namespace banyan {

/// The ref of this full name, and all beneath it. Nothing if only git can tell.
std::optional<Refs> plain_refs_at(const fs::path& common_dir, const std::string& name);

struct RefMove {
  std::string name;
  std::string from;
  std::string to;
  std::string reason;
  fs::path git_dir;  // one whose HEAD may be on the ref, and then logs the move too
};

/// These return false, with nothing changed, if it takes git: the ref is not as expected, a lock is held, or the
/// repository keeps its refs in another way.
bool try_create_plain_ref(const fs::path& common_dir, const std::string& name, const std::string& commit);
bool try_move_plain_ref(const fs::path& common_dir, const RefMove& move);
bool try_set_orig_head(const Repository& repository, const std::string& commit);
bool try_delete_plain_ref(const fs::path& common_dir, const std::string& name, const std::string& commit);

/// False only if no worktree of the repository has the ref checked out.
bool may_be_checked_out(const fs::path& common_dir, const std::string& name);

}  // namespace banyan
