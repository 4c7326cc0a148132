#include "direction/ignored_files.h"

#include "base/error.h"
#include "base/text.h"
#include "checkpoint/included_files.h"
#include "direction/refs/ref_files.h"
#include "git/trees.h"
#include "index/ignore_settings.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr const char* carried_list = "banyan-carried";  // in the worktree's git directory, which goes with it

void collect_included(const IncludedFiles& included, const fs::path& top, const std::string& entry,
                      std::vector<std::string>& found) {
  const fs::path path = normal_path(top / entry);
  if (!entry.ends_with('/')) {
    if (included.includes(path.native())) found.push_back(entry);
    return;
  }
  if (!included.leads_into(path.native())) return;
  const Fd directory = try_open_beneath(try_open_canonical(path), ".", OpenAs::directory);
  if (!directory) return;
  for (const auto& [name, type] : list_entries(directory)) {
    if (type == FileType::special || name == ".git") continue;
    collect_included(included, top, entry + name + (type == FileType::directory ? "/" : ""), found);
  }
}

}  // namespace

Fd made_directory(const fs::path& top, const fs::path& relative) {
  Fd directory = try_open_canonical(top);
  for (const fs::path& name : relative) {
    if (!try_status(directory, name) && !try_create_directory(directory, name, 0755)) {
      throw system_error("create " + (top / relative).string());
    }
    directory = try_open_beneath(directory, name, OpenAs::directory);
    if (!directory) break;
  }
  return directory;
}

std::vector<std::string> ignored_entries(const Git& git, const std::stop_token& stop) {
  const std::string status = git.run({"status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=all",
                                      "--no-renames", "--ignore-submodules"},
                                     {.stop = stop});
  std::vector<std::string> entries;
  for (const auto line : split(status, '\0')) {
    if (line.starts_with("!! ")) entries.emplace_back(line.substr(3));
  }
  return entries;
}

std::vector<std::string> ignored_entries_to_copy(const Git& git, const std::stop_token& stop) {
  const std::string listing =
      git.run({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}, {.stop = stop});
  std::vector<std::string> entries;
  for (const auto entry : split(listing, '\0')) {
    if (!entries.empty() && entries.back().ends_with('/') && entry.starts_with(entries.back())) entries.pop_back();
    entries.emplace_back(entry);
  }
  return entries;
}

std::vector<std::string> unwatched_files(const Git& git) {
  const std::string listing = git.run({"ls-files", "-v", "-z"});
  std::vector<std::string> files;
  for (const auto line : split(listing, '\0')) {
    if (line.starts_with("h ") || line.starts_with("s ") || line.starts_with("S ")) files.emplace_back(line.substr(2));
  }
  return files;
}

std::vector<std::string> filtered_files(const Git& git, Filters filters) {
  // Not by a pathspec, for which git reads the attributes beyond a sparse checkout, which a partial clone lacks.
  const std::string listing = git.run({"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"});
  std::string present;
  for (const auto line : split(listing, '\0')) {
    if (!line.starts_with("S ")) present.append(line.substr(2)).push_back('\0');
  }
  const std::string answers = git.run({"check-attr", "-z", "--stdin", "filter"}, {.input = present});
  const auto fields = split(answers, '\0');
  std::vector<std::string> files;
  for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
    const std::string_view filter = fields[at + 2];
    if (filter != "unspecified" && (filter == "lfs") == (filters == Filters::lfs)) files.emplace_back(fields[at]);
  }
  return files;
}

bool is_attributes_file(std::string_view path) { return path == ".gitattributes" || path.ends_with("/.gitattributes"); }

std::vector<fs::path> outer_attribute_files(const Worktree& tree, const IgnoreSettings& config) {
  return {"/etc/gitattributes", tree.mainline / config.attributes_file, tree.common_dir / "info/attributes"};
}

std::vector<std::string> included_among(const std::vector<std::string>& entries, const Direction& direction,
                                        const Worktree& tree, const fs::path& top) {
  IncludedFiles included;
  included.read(top);
  for (const Placement& place : direction.placements) {
    const fs::path& side = is_within(top, tree.path) ? place.path : place.mainline;
    if (!place.is_shared() && side != top && is_within(side, top)) included.read(side);
  }
  std::vector<std::string> found;
  for (const std::string& entry : entries) collect_included(included, top, entry, found);
  return found;
}

void record_carried_files(const Worktree& tree, const std::vector<std::string>& paths) {
  if (paths.empty()) return;
  LockedGitFile list(open_canonical(tree.git_dir), carried_list);
  list.commit(list.read() + nul_separated(paths));
}

std::set<std::string> carried_files(const Worktree& tree) {
  const std::string list = read_beneath(try_open_canonical(tree.git_dir), carried_list);
  std::set<std::string> paths;
  for (const std::string_view path : split(list, '\0')) paths.emplace(path);
  return paths;
}

std::optional<std::string> copy_entry(const fs::path& from, const std::string& path, const fs::path& to) {
  const fs::path parent = fs::path(path).parent_path();
  const std::string name = fs::path(path).filename();
  const Fd source_directory = try_open_canonical(normal_path(from / parent));
  const auto status = try_status(source_directory, name);
  if (!status) return "it has gone";
  if (status->type != FileType::file && status->type != FileType::link) return "it is no regular file";
  const Fd directory = made_directory(to, parent);
  if (!directory) return "its folder is a file or a link there";
  if (try_status(directory, name)) return std::nullopt;
  if (status->type == FileType::link) {
    const auto target = try_read_link(source_directory, name);
    if (!target || !try_create_link(directory, name, *target)) throw system_error("copy " + (from / path).string());
    return std::nullopt;
  }
  const Fd source = try_open_beneath(source_directory, name, OpenAs::input);
  if (!source) return "it cannot be read";
  const Fd copy = try_create_file(directory, name);
  if (!copy || !try_copy_content(source, copy)) throw system_error("copy " + (from / path).string());
  set_mode(copy, status->mode & 0777);
  return std::nullopt;
}

std::optional<std::string> keep_entry(const fs::path& from, const std::string& path, const fs::path& to) {
  const Fd directory = made_directory(to, fs::path(path).parent_path());
  if (path.ends_with('/')) return std::nullopt;
  const Fd source = try_open_beneath(try_open_canonical(from), path, OpenAs::handle);
  if (source && status_of(source).type == FileType::file &&
      try_hard_link(source, directory, fs::path(path).filename())) {
    return std::nullopt;
  }
  return copy_entry(from, path, to);
}

void put_link(const fs::path& top, const fs::path& path, const fs::path& target) {
  if (const Fd directory = made_directory(top, path.parent_path())) try_create_link(directory, path.filename(), target);
}

}  // namespace banyan
