#include "roots/context_suggestions.h"

#include <algorithm>

#include "deps/graph.h"
#include "deps/manifests.h"

namespace banyan {
namespace {

/// Whether the package at the top of this folder is the one that is asked for.
bool folder_provides(const fs::path& folder, PackageKind kind, const std::string& name, const Caller& caller) {
  const Boundary boundary(Scope{{Root{.name = folder.filename(), .path = folder, .spelling = folder}}},
                          Directories::of(caller), caller);
  std::vector<std::string> ignored;
  return std::ranges::any_of(packages_in(PackageFiles(boundary), boundary.scope().primary(), ignored),
                             [&](const Package& each) {
                               return each.kind == kind && package_key(kind, each.name) == package_key(kind, name);
                             });
}

/// The checkout of a package, if it lies beside the root under the last part of the package's name.
fs::path checkout_beside(const fs::path& root, PackageKind kind, const std::string& name, const Caller& caller) {
  const std::string last = fs::path(kind == PackageKind::go ? package_key(kind, name) : name).filename();
  for (const std::string& spelling : {last, package_key(PackageKind::python, last)}) {
    std::error_code missing;
    fs::path folder = fs::canonical(root.parent_path() / spelling, missing);
    const bool is_plain_name = !spelling.empty() && !spelling.starts_with('.');
    if (is_plain_name && !missing && folder_provides(folder, kind, name, caller)) return folder;
  }
  return {};
}

}  // namespace

std::vector<ContextSuggestion> suggest_context_roots(const Workspace& workspace, const Caller& caller,
                                                     const std::function<void(const std::string&)>& warn) {
  Scope scope;
  for (const SavedRoot* root : workspace.roots()) {
    scope.roots.push_back({.name = root->name, .path = root->path, .spelling = root->path});
  }
  const DependencyGraph graph = read_dependency_graph(Boundary(scope, Directories::of(caller), caller));
  for (const std::string& warning : graph.warnings) warn("No context roots are suggested from a manifest: " + warning);

  std::vector<ContextSuggestion> suggestions;
  for (const Package& package : graph.packages) {
    const fs::path& root = scope.root(package.root).path;
    for (const PackageRequirement& requirement : package.requirements) {
      const auto provides = [&](const Package& each) {
        return each.kind == package.kind && each.name == requirement.name;
      };
      if (requirement.path.empty() && std::ranges::any_of(graph.packages, provides)) continue;
      std::error_code missing;
      const fs::path path = requirement.path.empty() ? checkout_beside(root, package.kind, requirement.name, caller)
                                                     : fs::canonical(requirement.path, missing);
      if (!fs::is_directory(path, missing) || scope.owner(path) != nullptr) continue;
      if (std::ranges::count(suggestions, path, &ContextSuggestion::path) > 0) continue;
      suggestions.push_back({path, package.root, (package.directory / package.manifest).lexically_relative(root)});
    }
  }
  return suggestions;
}

}  // namespace banyan
