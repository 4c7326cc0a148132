#pragma once

#include <set>

#include "direction/direction.h"
#include "git/git.h"

// What git ignores, and so neither brings into a worktree nor keeps when one is deleted.
// Paths are relative to the work tree. An agent may have written it, so no link is followed.
namespace banyan {

struct IgnoreSettings;

/// The outermost ones; a directory ends in a slash.
std::vector<std::string> ignored_entries(const Git& git, const std::stop_token& stop);

/// The same in a fraction of the time, since no tracked file is looked at. Git does not promise to name what lies in a
/// folder of nothing but ignored files, so this must not decide what is deleted.
std::vector<std::string> ignored_entries_to_copy(const Git& git, const std::stop_token& stop);

/// The tracked files whose edits git does not report: those marked `assume-unchanged` or `skip-worktree`.
std::vector<std::string> unwatched_files(const Git& git);

enum class Filters { lfs, others };

/// The checked-out and untracked files of which git stores only what a filter lets through.
std::vector<std::string> filtered_files(const Git& git, Filters filters);

bool is_attributes_file(std::string_view path);

/// The files of attributes that lie outside the work tree. `config` is the mainline's.
std::vector<fs::path> outer_attribute_files(const Worktree& tree, const IgnoreSettings& config);

/// The files and links among or beneath these entries that `IncludedFiles` names. `top` is either side of `tree`,
/// or of a submodule in it.
std::vector<std::string> included_among(const std::vector<std::string>& entries, const Direction& direction,
                                        const Worktree& tree, const fs::path& top);

/// What Banyan itself has put in the worktree. That is no work even where git does not ignore it, as when the rule that
/// did so is not committed, or is dropped later.
void record_carried_files(const Worktree& tree, const std::vector<std::string>& paths);
std::set<std::string> carried_files(const Worktree& tree);

/// Opens a folder beneath `top`, and makes what is missing of it. None if a file or a link is in the way.
Fd made_directory(const fs::path& top, const fs::path& relative);

/// Copies a file or a link to the same path beneath `to`, unless something is there. Returns the cause if the source or
/// the place is unfit, and throws if writing fails.
std::optional<std::string> copy_entry(const fs::path& from, const std::string& path, const fs::path& to);

/// The same for a source that is about to be deleted: a hard link where that can be had, so that size costs nothing.
/// A path that ends in a slash is made as an empty folder.
std::optional<std::string> keep_entry(const fs::path& from, const std::string& path, const fs::path& to);

/// Makes a link at this path beneath `top`, unless something is in the way.
void put_link(const fs::path& top, const fs::path& path, const fs::path& target);

}  // namespace banyan
