#pragma once

#include "api/request.h"
#include "roots/context_suggestions.h"

namespace banyan {

struct ShownSavedRoot : SavedRoot {
  std::string_view access() const { return writable ? "read-write" : "read-only"; }
  bool missing() const { return !directory_stands(path); }
};
BOOST_DESCRIBE_STRUCT(ShownSavedRoot, (), (id, name, path, access, missing));

struct ShownProject : ShownSavedRoot {
  std::string display_name;
  bool primary;
};
BOOST_DESCRIBE_STRUCT(ShownProject, (ShownSavedRoot), (display_name, primary));

struct ShownContextRoot : ShownSavedRoot {
  ContextRole role{};
  std::optional<std::string> parent;
};
BOOST_DESCRIBE_STRUCT(ShownContextRoot, (ShownSavedRoot), (role, parent));

struct ShownWorkspace {
  std::string id;
  std::string name;
  IsoTime created_at;
  std::vector<ShownProject> projects;
  std::vector<ShownContextRoot> context_roots;
};
BOOST_DESCRIBE_STRUCT(ShownWorkspace, (), (id, name, created_at, projects, context_roots));

ShownWorkspace json_view(const Workspace& workspace);

/// As every command that shows or changes a workspace prints it.
std::string workspace_text(const Workspace& workspace);

BOOST_DESCRIBE_STRUCT(ContextSuggestion, (), (path, parent, manifest));

/// A workspace with the context roots that its manifests suggest.
struct SuggestingWorkspace : ShownWorkspace {
  std::vector<ContextSuggestion> suggestions;
  Workspace saved;
};
BOOST_DESCRIBE_STRUCT(SuggestingWorkspace, (ShownWorkspace), (suggestions));

SuggestingWorkspace with_suggestions(Request& request, const Workspace& workspace);
std::string suggesting_workspace_text(const SuggestingWorkspace& workspace);

}  // namespace banyan
