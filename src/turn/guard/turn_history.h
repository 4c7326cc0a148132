#pragma once

#include <optional>

#include "checkpoint/checkpoints.h"
#include "git/git.h"

namespace banyan {

/// The commits of a repository that were there as a turn began, or that it fetched. Their ancestors go with them.
struct KnownTips {
  std::set<std::string> ids;
  bool with_remotes = false;  // whatever their refs are at
  bool has_moved = false;     // whether a ref is at any other commit now
};

/// By work tree, for the repositories that both checkpoints hold.
std::map<fs::path, KnownTips> tips_known_in(const ObjectStore& objects, const Checkpoint& before,
                                            const Checkpoint& after);

/// Tells what git brought into a work tree from what a turn wrote there, even if it then committed that.
/// Paths are relative to the work tree.
class TurnHistory {
 public:
  /// Without known tips, the turn's commits are told by their dates. Throws if git fails.
  TurnHistory(const Git& git, const KnownTips* known, Timestamp started);

  /// The ids of the contents that the turn's own commits and stashes give each path.
  const std::map<std::string, std::set<std::string>>& committed() const { return committed_; }
  std::vector<std::string> contents(const std::string& path, const std::set<std::string>& ids) const;

  /// Those of the commits around the turn's own.
  std::vector<std::string> others_versions(const std::string& path) const;

 private:
  /// An id for each, or nothing.
  std::vector<std::string> resolve(const std::vector<std::string>& names) const;

  Git git_;
  std::set<std::string> own_;
  std::set<std::string> others_;  // commits, or names for them, unless they are among `own_`
  std::map<std::string, std::set<std::string>> committed_;
};

/// Whether a text is one of these versions, or what merging them could give: no line is new, and none that all have is
/// missing.
bool follows_from(std::string_view text, const std::vector<std::string>& versions);

/// Whatever their line ends, which git may convert.
std::string id_of_lines(std::string_view text);

/// Whether git's index has this content for the file.
bool is_staged(const Git& git, const fs::path& file, std::string_view content);

}  // namespace banyan
