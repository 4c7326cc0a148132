#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "git/git.h"

namespace banyan {

enum class FileState { unchanged, modified, type_changed, added, deleted, renamed, copied, conflicted, untracked };

std::string_view name_of(FileState state);

struct StatusEntry {
  std::string path;  // relative to the work tree; an untracked repository ends in a slash
  FileState staged = FileState::unchanged;
  FileState unstaged = FileState::unchanged;  // `conflicted` and `untracked` appear only here
  std::string code;                           // the two letters of `git status --short`
  std::string original_path;                  // of a rename or a copy

  bool operator==(const StatusEntry&) const = default;
};

struct RepositoryStatus {
  std::string branch;  // empty if HEAD is detached
  std::string head;    // empty before the first commit
  std::string upstream;
  bool upstream_gone = false;
  std::int64_t ahead = 0;
  std::int64_t behind = 0;
  std::vector<StatusEntry> entries;
  std::string warnings;  // what git said beside, as of a folder that it could not read

  bool operator==(const RepositoryStatus&) const = default;
};

/// Takes the output of `git status --porcelain=v2 -z --branch`.
RepositoryStatus parse_status(std::string_view porcelain);

/// Only for the whole does git count the commits between the branch and its upstream, which can take long.
enum class StatusPart : std::uint8_t { whole, uncounted };

/// Lists each untracked file. `paths` are relative to git's directory; none means the whole repository.
RepositoryStatus read_status(const Git& git, const std::vector<std::string>& paths = {},
                             const std::stop_token& stop = {}, StatusPart part = StatusPart::whole);
/// The same with these bytes for the index.
RepositoryStatus read_status_with_index(const Git& git, const std::vector<std::string>& paths, std::string index,
                                        const std::stop_token& stop, StatusPart part);

/// Options that make `diff`, `log` and `show` print the same whatever the user's config says: no colour, no outside
/// programs, only what lies beneath git's directory, and `label_prefix` before each path.
std::vector<std::string> patch_options(const std::string& label_prefix);

/// The id of the tree without files, which stands in for HEAD before the first commit.
std::string empty_tree(const Git& git);

/// The patch that git would print for a new file, made without adding it to the index.
std::string new_file_patch(const std::string& label, std::string_view mode, std::string_view content);

}  // namespace banyan
