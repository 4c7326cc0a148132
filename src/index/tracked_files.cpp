#include "index/tracked_files.h"

#include <algorithm>

#include "base/error.h"
#include "git/index_file.h"
#include "git/state_fingerprint.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::uint32_t submodule_mode = 0160000;

StateFingerprint fingerprint_of_files(const std::vector<fs::path>& files) {
  StateFingerprint fingerprint;
  for (const fs::path& file : files) fingerprint.add(file);
  return fingerprint;
}

}  // namespace

PathSet::PathSet(std::vector<std::string> paths) : paths_(std::move(paths)) { std::ranges::sort(paths_); }

bool PathSet::has(const std::string& file) const { return std::ranges::binary_search(paths_, file); }

bool PathSet::has_beneath(const std::string& directory) const {
  const std::string prefix = directory + '/';
  const auto found = std::ranges::lower_bound(paths_, prefix);
  return found != paths_.end() && found->starts_with(prefix);
}

const TrackedFiles::Index& TrackedFiles::index_of(const Repository& repository, const OnUnusedRules& unused) {
  const auto [found, is_new] = by_work_tree_.try_emplace(repository.work_tree.native());
  Index& index = found->second;
  if (!is_new) return index;
  const Timestamp started = now();
  const fs::path link = repository.work_tree / ".git";
  index.sources = {repository.git_dir / "index"};
  if (link != repository.git_dir) index.sources.push_back(link);
  try {
    const IndexEntries entries = read_index(repository);
    index.starts.reserve(entries.size());
    std::string_view previous;
    for (const IndexEntry& entry : entries) {
      // A conflict has several entries, and a sparse index has some for folders that are not checked out.
      if (std::exchange(previous, entry.path) == entry.path || entry.path.ends_with('/')) continue;
      index.starts.push_back(index.names.size());
      index.names.append(entry.path) += '\0';
      index.names += entry.mode == submodule_mode ? 's' : 'f';
    }
  } catch (const Error& unreadable) {
    unused(repository.work_tree, std::string("any ignored files that git tracks, since ") + unreadable.what());
    return index;
  }
  const StateFingerprint fingerprint = fingerprint_of_files(index.sources);
  if (fingerprint.held_since(started)) index.fingerprint = fingerprint.text();
  return index;
}

std::vector<std::string> TrackedFiles::at(const Repository& repository, const std::string& path,
                                          const OnUnusedRules& unused) {
  const Index& index = index_of(repository, unused);
  const std::string top = (repository.work_tree / "").native();
  const std::string_view wanted = std::string_view(path).substr(std::min(top.size(), path.size()));
  const auto name_at = [&](std::uint32_t start) { return std::string_view(index.names.c_str() + start); };
  std::vector<std::string> files;
  for (auto next = std::ranges::lower_bound(index.starts, wanted, {}, name_at);
       next != index.starts.end() && name_at(*next).starts_with(wanted); ++next) {
    const std::string_view name = name_at(*next);
    if (!wanted.empty() && name.size() > wanted.size() && name[wanted.size()] != '/') continue;
    if (index.names[*next + name.size() + 1] == 's') {
      add_submodule(repository, top + std::string(name), files, unused);
    } else {
      files.push_back(top + std::string(name));
    }
  }
  return files;
}

void TrackedFiles::add_submodule(const Repository& outer, const fs::path& path, std::vector<std::string>& files,
                                 const OnUnusedRules& unused) {
  // An index can name any path, and a link could lead back to the repository.
  const bool is_inside = path == normal_path(path) && path != outer.work_tree && try_open_canonical(path);
  if (const auto inner = is_inside ? repository_at(path) : std::nullopt) {
    std::ranges::move(at(*inner, path, unused), std::back_inserter(files));
    return;
  }
  // It may yet be checked out.
  Index& absent = by_work_tree_[path.native()] = {.sources = {path / ".git"}};
  if (!entry_exists(path / ".git")) absent.fingerprint = fingerprint_of_files(absent.sources).text();
}

bool TrackedFiles::forget_changed() {
  return std::erase_if(by_work_tree_, [](const auto& entry) {
           return fingerprint_of_files(entry.second.sources).text() != entry.second.fingerprint;
         }) > 0;
}

}  // namespace banyan
