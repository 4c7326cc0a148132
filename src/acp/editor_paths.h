#pragma once

#include "api/session/editor_session.h"

namespace banyan {

/// Between the editor's absolute paths and a session's roots.
class EditorPaths {
 public:
  EditorPaths() = default;
  explicit EditorPaths(EditorScope scope) : roots_(std::move(scope.roots)) {}

  struct InRoot {
    std::string root;
    fs::path relative;
  };
  /// A file of the mainline stands for its counterpart in the session's direction.
  std::optional<InRoot> locate(const fs::path& path) const;

  /// Takes a label, or a path that is absolute already.
  std::string absolute(const std::string& label) const;

 private:
  std::vector<EditorRoot> roots_;
};

}  // namespace banyan
