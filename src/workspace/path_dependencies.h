#pragma once

#include <string>
#include <vector>

namespace banyan {

/// The manifests that `path_dependencies` reads.
const std::vector<std::string>& dependency_manifests();

/// The local paths that a manifest depends on, as written. Throws if it cannot be parsed.
std::vector<std::string> path_dependencies(const std::string& manifest_name, std::string_view text);

}  // namespace banyan
