#pragma once

#include <optional>

#include "direction/direction.h"
#include "sandbox/sandbox.h"

// A spare is the directory of a workspace's next direction, made beforehand: its files are checked out, and its
// dependencies carried. It lies at its final path, since environments name that. No repository and no table of the
// store knows it, so it can be deleted at any time. What it needs until it is taken lies in one folder inside it.
namespace banyan {

inline constexpr const char* spare_folder = ".banyan-spare";

struct Spare {
  std::string id;  // which its direction gets
  std::string workspace_id;
  fs::path directory;
  std::string premises;
  std::uint64_t bytes = 0;
  Timestamp made_at = 0;
};

/// Nothing unless it was finished, and has not been taken.
std::optional<Spare> read_spare(const fs::path& directory);
void mark_finished(const Spare& spare);
void mark_taken(const Spare& spare);

/// A digest of all that makes the files of a planned direction what they are, beside the commits and the dependencies.
std::string premises_of_spare(const Direction& planned, const Caller& caller);

/// The planned direction in the spare's place.
Direction placed_in(Direction planned, const Spare& spare);

/// Stands in for a worktree's git directory, with its index and its commit.
fs::path spare_git_dir(const Direction& direction, const Worktree& tree);

}  // namespace banyan
