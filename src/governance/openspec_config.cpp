#include "governance/openspec_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "index/glob.h"
#include "settings/yaml.h"

namespace banyan {
namespace {

/// Null unless `node` is a map with that key.
YAML::Node yaml_member(const YAML::Node& node, const char* key) {
  return node.IsMap() && node[key] ? node[key] : YAML::Node();
}

std::string yaml_text(const YAML::Node& node, const char* key) {
  const YAML::Node value = yaml_member(node, key);
  return value.IsScalar() ? value.Scalar() : "";
}

std::string openspec_config_path(const OpenSpecFiles& files) {
  return files.exists("openspec/config.yaml") ? "openspec/config.yaml" : "openspec/config.yml";
}

/// Like OpenSpec, this does without a file that is not YAML.
std::string schema_named_in(const OpenSpecFiles& files, const std::string& path) try {
  return yaml_text(parse_yaml(files.text(path).value_or("")), "schema");
} catch (const YAML::Exception&) {
  return {};
}

/// The project's, or else the user's.
std::optional<std::string> schema_text(const OpenSpecFiles& files, const std::string& name) {
  if (name == "." || name == ".." || name.find_first_of("/\\") != std::string::npos) return std::nullopt;
  const std::string path = fmt::format("openspec/schemas/{}/schema.yaml", name);
  if (auto text = files.text(path)) return text;
  const fs::path data = variable(files.caller().env, "XDG_DATA_HOME");
  return read_file((data.empty() ? files.caller().home() / ".local/share" : data) / path);
}

OpenSpecSchema schema_named(const OpenSpecFiles& files, const std::string& name) {
  OpenSpecSchema schema{name.empty() ? usual_schema : name};
  const auto unusable = [&](const std::string& cause) {
    return Error(ErrorKind::refused,
                 fmt::format("the schema {} of {} {}", printable(schema.name), files.project().name, cause),
                 "Correct `schema` in openspec/config.yaml, or the schema in openspec/schemas.");
  };
  const auto text = schema_text(files, schema.name);
  if (!text && schema.name == usual_schema) return schema;
  if (!text) throw unusable("is not installed");
  try {
    const YAML::Node definition = parse_yaml(*text);
    const std::string tracked = yaml_text(yaml_member(definition, "apply"), "tracks");
    const YAML::Node artifacts = yaml_member(definition, "artifacts");
    for (std::size_t i = 0; artifacts.IsSequence() && i < artifacts.size(); ++i) {
      const std::string path = yaml_text(artifacts[i], "generates");
      if (path.empty()) throw unusable("has an artifact that generates nothing");
      schema.documents.push_back(fs::path(path).lexically_normal());
      if (tracked.empty() ? yaml_text(artifacts[i], "id") == "tasks" : path == tracked)
        schema.tasks = schema.documents.back();
    }
  } catch (const YAML::Exception& error) {
    throw unusable(fmt::format("cannot be read: {}", error.what()));
  }
  if (schema.documents.empty()) throw unusable("has no artifacts");
  return schema;
}

}  // namespace

bool OpenSpecSchema::has_specs() const {
  return !is_custom() ||
         std::ranges::any_of(documents, [](const std::string& path) { return path.starts_with("specs/"); });
}

void refuse_openspec_store(const OpenSpecFiles& files) {
  if (files.exists("openspec/specs") || files.exists(changes_directory)) return;
  const std::string path = openspec_config_path(files);
  const std::string label = files.project().name + ':' + path;
  try {
    const YAML::Node config = parse_yaml(files.text(path).value_or(""));
    if (!config.IsMap() || !config["store"]) return;
    throw Error(ErrorKind::refused,
                fmt::format("{} keeps the project's changes in the OpenSpec store '{}'", label,
                            printable(yaml_text(config, "store"))),
                "Add the store's folder, which `openspec store list` shows, with `banyan project add`, and make the "
                "proposal there.");
  } catch (const YAML::Exception& error) {
    throw Error(ErrorKind::refused, fmt::format("{} cannot be read: {}", label, error.what()), "Correct it.");
  }
}

OpenSpecSchema schema_for_new_change(const OpenSpecFiles& files) {
  refuse_openspec_store(files);
  return schema_named(files, schema_named_in(files, openspec_config_path(files)));
}

std::vector<std::string> task_files_of(const OpenSpecFiles& files, const std::string& directory) {
  std::vector<std::string> found;
  try {
    std::string name = schema_named_in(files, directory + "/.openspec.yaml");
    if (name.empty()) name = schema_named_in(files, openspec_config_path(files));
    const std::string tasks = schema_named(files, name).tasks;
    if (tasks.find_first_of("*?[{") != std::string::npos) {
      found = files.markdown_files(directory);
      std::erase_if(found, [glob = Glob('/' + tasks)](const std::string& file) { return !glob.matches(file); });
    } else if (tasks.find("..") == std::string::npos && files.exists(directory + '/' + tasks)) {
      found = {tasks};
    }
  } catch (const Error&) {
    found.clear();  // OpenSpec, too, then counts the usual file.
  }
  return found.empty() ? std::vector<std::string>{"tasks.md"} : found;
}

}  // namespace banyan
