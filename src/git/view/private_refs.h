#pragma once

#include "git/view/exchange.h"

// What only a direction's view has. Its objects are in the repository, where a ref for each keeps them from `git gc`.
namespace banyan {

inline constexpr std::string_view holding_refs = "refs/banyan/held/";

struct PrivateRef {
  std::string name;  // `refs/heads/x`, `refs/tags/x`, `stash@{0}`, or `HEAD` if detached
  std::string commit;
};

/// Stashes, and branches and tags that were made or moved inside, unless a ref of the repository is at the same commit.
std::vector<PrivateRef> private_refs(const ViewLayout& layout);

/// In either format of refs. Empty if it cannot be read.
std::string head_of(const fs::path& git_dir, const fs::path& common_dir);

/// Whether the latest move of the direction's branch, to this commit, came from inside.
bool was_carried_to(const ViewLayout& layout, const std::string& commit);

/// Deletes the refs that hold them.
void release_private_refs(const ViewLayout& layout);

/// For an exchange, once the stores' refs are those that it has written.
std::vector<RefEdit> holding_edits(const ViewLayout& layout, const RefStore& inside, const RefStore& outside,
                                   const Agreement& agreement);

}  // namespace banyan
