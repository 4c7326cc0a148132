#include "workspace/path_dependencies.h"

#include "base/json.h"
#include "base/text.h"
#include "settings/toml.h"

namespace banyan {
namespace {

bool looks_local(std::string_view path) {
  return path == ".." || path.starts_with("../") || path.starts_with("./") || path.starts_with('/') ||
         path.starts_with("~/");
}

std::vector<std::string> npm_paths(std::string_view text) {
  const json::value manifest = parse_json(text);
  std::vector<std::string> paths;
  for (const char* section : {"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}) {
    for (const auto& entry : object_at(manifest, section)) {
      const std::string spec = string_at(member(manifest, section), entry.key());
      const bool prefixed = spec.starts_with("file:") || spec.starts_with("link:") || spec.starts_with("portal:");
      if (prefixed || looks_local(spec)) paths.push_back(prefixed ? spec.substr(spec.find(':') + 1) : spec);
    }
  }
  return paths;
}

/// Dependency tables also lie beneath `workspace`, `target.X` and `patch.X`.
void collect_cargo_paths(const toml::table& table, bool in_dependencies, std::vector<std::string>& paths) {
  for (const auto& [key, node] : table) {
    const std::string_view name = key.str();
    if (in_dependencies && name == "path" && node.is_string()) paths.push_back(node.ref<std::string>());
    if (const auto* inner = node.as_table()) {
      collect_cargo_paths(*inner, in_dependencies || name.ends_with("dependencies") || name == "patch", paths);
    }
  }
}

std::vector<std::string> go_paths(std::string_view text) {
  std::vector<std::string> paths;
  for (std::string_view line : split(text, '\n')) {
    line = line.substr(0, line.find("//"));
    const auto arrow = line.find("=>");
    std::string_view target = arrow == std::string_view::npos ? "" : trim(line.substr(arrow + 2));
    if (target.size() > 2 && target.front() == '"') target = target.substr(1, target.size() - 2);
    if (looks_local(target)) paths.emplace_back(target);
  }
  return paths;
}

}  // namespace

const std::vector<std::string>& dependency_manifests() {
  static const std::vector<std::string> names{"package.json", "Cargo.toml", "go.mod"};
  return names;
}

std::vector<std::string> path_dependencies(const std::string& manifest_name, std::string_view text) {
  if (manifest_name == "package.json") return npm_paths(text);
  if (manifest_name == "go.mod") return go_paths(text);
  std::vector<std::string> paths;
  collect_cargo_paths(parse_toml(text), false, paths);
  return paths;
}

}  // namespace banyan
