#pragma once

#include <optional>

#include "scope/scope.h"

namespace banyan {

/// A mainline that lies inside another root of a direction's session. It is listed so that that root ends there.
inline bool is_hidden_mainline(const Root& root) { return root.mainline_path == root.path; }

/// Whether a root holds this canonical path, and not as a hidden mainline.
inline bool is_in_reach(const Scope& scope, const fs::path& path) {
  const Root* owner = scope.owner(path);
  return owner != nullptr && !is_hidden_mainline(*owner);
}

/// For a canonical path in the mainline of what the scope's direction has a copy of, the matching path in the copy.
std::optional<fs::path> path_in_direction(const Scope& scope, const fs::path& path);

}  // namespace banyan
