#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/caller.h"
#include "workspace/workspace.h"

namespace banyan {

struct ContextSuggestion {
  fs::path path;
  std::string parent;  // the name of the root whose manifest depends on it
  std::string manifest;
};

/// The directories that the roots depend on and that no root holds: those named by path, and checkouts beside a root.
std::vector<ContextSuggestion> suggest_context_roots(const Workspace& workspace, const Caller& caller,
                                                     const std::function<void(const std::string&)>& warn);

}  // namespace banyan
