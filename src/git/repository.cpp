#include "git/repository.h"

#include <algorithm>

#include "base/text.h"
#include "os/handles.h"

namespace banyan {
namespace {

std::optional<fs::path> real_path_of(const fs::path& path) {
  // A way up from a canonical folder passes no link.
  fs::path start = path;
  while (start.filename() == "..") start = start.parent_path();
  if (is_canonical_directory(start)) return normal_path(path);
  std::error_code error;
  fs::path real = fs::canonical(path, error);
  return error ? std::nullopt : std::optional(std::move(real));
}

/// Follows a one-line file that names a directory relative to its own.
std::optional<fs::path> directory_named_in(const fs::path& file, std::string_view prefix) {
  std::error_code error;
  if (!fs::is_regular_file(file, error) || fs::file_size(file, error) > 8192) return std::nullopt;
  const std::string text = read_file(file).value_or("");
  if (!text.starts_with(prefix)) return std::nullopt;
  return real_path_of(file.parent_path() / trim(std::string_view(text).substr(prefix.size())));
}

}  // namespace

std::optional<Repository> repository_at(const fs::path& directory) {
  std::error_code error;
  const fs::path entry = directory / ".git";
  const auto git_dir = fs::is_directory(entry, error) ? real_path_of(entry) : directory_named_in(entry, "gitdir:");
  if (!git_dir || !fs::exists(fs::symlink_status(*git_dir / "HEAD", error))) return std::nullopt;
  return Repository{directory, *git_dir, directory_named_in(*git_dir / "commondir", "").value_or(*git_dir)};
}

std::optional<Repository> enclosing_repository(const fs::path& directory) {
  for (fs::path candidate = directory;; candidate = candidate.parent_path()) {
    if (auto repository = repository_at(candidate)) return repository;
    if (!candidate.has_relative_path()) return std::nullopt;
  }
}

bool are_apart(const std::vector<Repository>& repositories) {
  std::vector<fs::path> places;
  for (const Repository& repository : repositories) {
    const auto is_taken = [&](const fs::path& place) {
      return paths_overlap(place, repository.work_tree) || paths_overlap(place, repository.common_dir);
    };
    if (std::ranges::any_of(places, is_taken)) return false;
    places.insert(places.end(), {repository.work_tree, repository.common_dir});
  }
  return true;
}

std::vector<std::string> folders_above(std::string_view path) {
  std::vector<std::string> folders;
  for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
    folders.emplace_back(path.substr(0, slash));
  return folders;
}

std::string version_control_at(const fs::path& directory) {
  for (const std::string name : {"git", "jj", "hg", "svn"}) {
    std::error_code error;
    if (fs::exists(directory / ("." + name), error)) return name;
  }
  return {};
}

bool is_object_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) && text.find_first_not_of("0123456789abcdef") == std::string::npos &&
         text.find_first_not_of('0') != std::string::npos;
}

}  // namespace banyan
