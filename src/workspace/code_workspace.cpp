#include "workspace/code_workspace.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "workspace/folder_path.h"
#include "workspace/names.h"

namespace banyan {
namespace {

constexpr int extension_version = 1;
constexpr std::size_t most_listed_folders = 1000;

json::value parse_with_comments(std::string_view text, const fs::path& file) {
  json::parse_options options;
  options.max_depth = 64;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  json::parser parser({}, options);
  json::error_code error;
  // The newline ends a comment on the last line.
  const auto read = parser.write(std::string(text) + "\n", error);
  if (!error) return parser.release();
  const auto line =
      1 + std::ranges::count(trim(text).empty() ? "" : text.substr(0, std::min(read, text.size() - 1)), '\n');
  throw Error(ErrorKind::failed, fmt::format("{}:{}: {}", file.string(), line, error.message()),
              "The file must be JSON; comments and trailing commas are fine.");
}

class WorkspaceFile {
 public:
  WorkspaceFile(fs::path file, Caller caller, std::function<void(const std::string&)> warn)
      : file_(std::move(file)), caller_(std::move(caller)), warn_(std::move(warn)) {
    caller_.cwd = file_.parent_path();
  }

  Workspace read(const json::value& document) {
    const json::array& folders = array_at(document, "folders");
    const json::value& extension = member(document, "banyan");
    if (folders.empty()) throw problem("it has no list of \"folders\", or that is empty");
    if (folders.size() > most_listed_folders) throw too_many(folders.size());
    if (integer_at(extension, "version") > extension_version)
      throw problem("its \"banyan\" key is from a newer Banyan");

    workspace_.name = typeable_name(file_.stem().string());
    for (const json::value& entry : folders) read_project(entry, &entry - folders.data() + 1);
    if (workspace_.projects.empty()) throw problem("none of its folders can be used");
    // Its own key refers to projects by name.
    if (workspace_.projects.size() > project_limit && extension.is_null()) leave_out_spare_projects();
    if (workspace_.projects.size() > project_limit) throw too_many(workspace_.projects.size());
    const auto first_present = std::ranges::find_if(workspace_.projects, directory_stands, &Project::path);
    if (first_present != workspace_.projects.end()) {
      std::rotate(workspace_.projects.begin(), first_present, first_present + 1);
    }
    name_projects();
    for (const auto& name : strings_at(extension, "readOnly")) workspace_.project(name).writable = false;
    read_context_roots(array_at(extension, "context"));
    workspace_.primary_id = workspace_.projects.front().id;
    workspace_.check();
    return std::move(workspace_);
  }

 private:
  Error problem(const std::string& text) const {
    return {ErrorKind::failed, fmt::format("cannot load {}: {}", file_.string(), text)};
  }

  Error too_many(std::size_t count) const {
    return {ErrorKind::failed,
            problem(fmt::format("it has {} separate folders, and a workspace holds at most {}", count, project_limit))
                .what(),
            "Add a folder that holds several of them, such as {\"path\": \".\"}."};
  }

  SavedRoot read_folder(const json::value& entry, const std::string& place) const {
    try {
      const bool has_path = !string_at(entry, "path").empty();
      if (!has_path && string_at(entry, "uri").empty()) throw Error(ErrorKind::refused, "it has no path and no uri");
      const fs::path spelling =
          has_path ? folder_from_path(string_at(entry, "path"), caller_) : folder_from_uri(string_at(entry, "uri"));
      std::error_code error;
      const fs::path path = fs::exists(spelling, error) ? root_directory(spelling) : spelling;
      return {.id = place, .name = std::string(trim(string_at(entry, "name"))), .path = path, .spelling = spelling};
    } catch (const Error& cause) {
      throw Error(cause.kind(), fmt::format("{}, {}: {}", place, utf8_prefix(public_json(entry), 300), cause.what()));
    }
  }

  void read_project(const json::value& entry, std::ptrdiff_t number) {
    Project project;
    try {
      project = {read_folder(entry, fmt::format("folder {}", number))};
    } catch (const Error& cause) {
      // VS Code passes over what can be no folder on this machine. An address or a variable may mean a real one.
      if (cause.kind() == ErrorKind::failed) throw problem(cause.what());
      return warn_(fmt::format("Left out of {}: {}.", file_.string(), cause.what()));
    }
    if (std::ranges::find(workspace_.projects, project.path, &Project::path) != workspace_.projects.end()) {
      return warn_(fmt::format("{} lists {} twice; the first entry counts.", file_.string(), project.path.string()));
    }
    project.display_name = std::exchange(project.name, {});
    workspace_.projects.push_back(std::move(project));
  }

  /// Those that add no file: the missing ones, and those inside another. The primary project stays.
  void leave_out_spare_projects() {
    const std::vector<Project> all = std::exchange(workspace_.projects, {});
    std::vector<std::string> missing;
    std::vector<std::string> inner;
    for (const Project& project : all) {
      const auto holds_it = [&](const Project& outer) {
        return &outer != &project && is_within(project.path, outer.path);
      };
      if (!directory_stands(project.path)) {
        missing.push_back(project.path.filename());
      } else if (!workspace_.projects.empty() && std::ranges::any_of(all, holds_it)) {
        inner.push_back(project.path.filename());
      } else {
        workspace_.projects.push_back(project);
      }
    }
    if (workspace_.projects.empty()) throw problem("none of its folders exists");
    if (!missing.empty())
      warn_(fmt::format("Left out of {}, since they are missing: {}.", file_.string(), join_some(missing, 5)));
    if (inner.empty()) return;
    warn_(fmt::format("A workspace holds at most {} projects, so these count as part of the folder around them: {}.",
                      project_limit, join_some(inner, 5)));
  }

  /// Names that the file gives come first, so that none is lost to a folder's name.
  void name_projects() {
    for (Project& project : workspace_.projects) {
      if (is_usable_name(project.display_name) && !workspace_.root_names().contains(project.display_name)) {
        project.name = std::exchange(project.display_name, {});
      }
    }
    std::vector<Project*> unnamed;
    std::vector<fs::path> sources;
    for (Project& project : workspace_.projects) {
      if (!project.name.empty()) continue;
      unnamed.push_back(&project);
      sources.push_back(project.display_name.empty() ? project.spelling
                                                     : fs::path(typeable_name(project.display_name)));
    }
    const auto names = unique_names(sources, workspace_.root_names());
    for (std::size_t i = 0; i < unnamed.size(); ++i) {
      unnamed[i]->name = names[i];
      if (unnamed[i]->display_name.empty()) continue;
      warn_(fmt::format("The folder '{}' is called {} in paths.", unnamed[i]->display_name, names[i]));
    }
  }

  void read_context_roots(const json::array& entries) {
    if (entries.size() > context_root_limit)
      throw problem("it has over " + counted(context_root_limit, "context root"));
    for (const json::value& entry : entries) {
      ContextRoot root;
      try {
        root = {read_folder(entry, fmt::format("context root {}", &entry - entries.data() + 1))};
      } catch (const Error& cause) {
        throw problem(cause.what());
      }
      if (root.name.empty()) root.name = unique_names({root.spelling}, workspace_.root_names()).front();
      const auto role = enum_named<ContextRole>(string_at(entry, "role"));
      if (!role)
        throw Error(ErrorKind::refused, fmt::format("the role of {} must be dependency or tooling", root.name));
      root.role = *role;
      root.writable = bool_at(entry, "writable");
      workspace_.context_roots.push_back(std::move(root));
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const std::string parent = string_at(entries[i], "parent");
      if (!parent.empty()) workspace_.context_roots[i].parent_id = workspace_.root_named(parent).id;
    }
  }

  fs::path file_;
  Caller caller_;
  std::function<void(const std::string&)> warn_;
  Workspace workspace_;
};

std::string json_lines(const json::array& items, const std::string& indent) {
  std::vector<std::string> lines;
  for (const auto& item : items) lines.push_back(indent + "\t" + public_json(item));
  return lines.empty() ? "[]" : fmt::format("[\n{}\n{}]", join(lines, ",\n"), indent);
}

}  // namespace

Workspace parse_code_workspace(std::string_view text, const fs::path& file, const Caller& caller,
                               const std::function<void(const std::string&)>& warn) {
  return WorkspaceFile(file, caller, warn).read(parse_with_comments(text, file));
}

std::string to_code_workspace(const Workspace& workspace, const fs::path& directory) {
  const auto folder = [&](const SavedRoot& root, const std::string& name) {
    const fs::path path = directory.empty() ? root.spelling : root.path.lexically_relative(directory);
    return json::object{{"name", name}, {"path", path.string()}};
  };
  json::array folders;
  json::array read_only;
  for (const Project& project : workspace.projects) {
    folders.insert(project.id == workspace.primary_id ? folders.begin() : folders.end(),
                   folder(project, project.display_name.empty() ? project.name : project.display_name));
    if (!project.writable) read_only.emplace_back(project.name);
  }
  json::array context;
  for (const ContextRoot& root : workspace.context_roots) {
    json::object entry = folder(root, root.name);
    entry["role"] = word_of(root.role);
    if (root.writable) entry["writable"] = true;
    if (const SavedRoot* parent = workspace.root_with_id(root.parent_id)) entry["parent"] = parent->name;
    context.push_back(std::move(entry));
  }
  std::string text = "{\n\t\"folders\": " + json_lines(folders, "\t");
  if (!read_only.empty() || !context.empty()) {
    text += fmt::format(",\n\t\"banyan\": {{\n\t\t\"version\": {},\n\t\t\"readOnly\": {},\n\t\t\"context\": {}\n\t}}",
                        extension_version, public_json(read_only), json_lines(context, "\t\t"));
  }
  return text + "\n}\n";
}

}  // namespace banyan
