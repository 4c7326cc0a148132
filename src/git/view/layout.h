#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "git/config.h"
#include "git/git.h"

namespace banyan {

enum class ViewAccess { none, read, write };

struct ViewRoot {
  fs::path path;
  ViewAccess access = ViewAccess::none;

  bool operator==(const ViewRoot&) const = default;
};

/// What makes a view that of a direction, out of which only one branch is carried.
struct ViewedDirection {
  std::string id;
  std::string name;  // of the worktree
  fs::path git_dir;
  std::string branch;  // full names, both
  std::string base_branch;

  bool operator==(const ViewedDirection&) const = default;
};

/// One private view of a repository. All paths are canonical.
struct ViewLayout {
  fs::path real;   // the repository's common git directory
  fs::path state;  // Banyan's folder for this view
  /// Stands for `real` in the view's alternates. In a sandbox it holds only objects, and outside it is a link, so that
  /// a copy or a local clone of the view works on both sides.
  fs::path borrowed;
  std::vector<ViewRoot> roots;      // which work trees its sessions have
  std::vector<fs::path> untrusted;  // what any session can write
  std::optional<ViewedDirection> direction;

  /// What a sandbox shows in place of `real`.
  fs::path inside() const { return state / "git"; }
  /// That of the innermost root.
  ViewAccess access_to(const fs::path& path) const;

  bool operator==(const ViewLayout&) const = default;
};

std::string format_layout(const ViewLayout& layout);
/// Nothing if it is cut short.
std::optional<ViewLayout> parse_layout(std::string_view text);

/// Git on one of the real git directories, in a sandbox that can write nothing else.
using CarryingGit = std::function<Git(const fs::path& git_dir)>;

/// A setting as a session may see it: without the login in its address, or not at all.
using SecretFilter = std::function<std::optional<GitConfigEntry>(GitConfigEntry)>;

/// In each view, unless a command has emptied that.
inline constexpr const char* view_mark = "banyan-view";

}  // namespace banyan
