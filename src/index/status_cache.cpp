#include "index/status_cache.h"

#include <algorithm>

#include "git/state_fingerprint.h"
#include "index/ignore_settings.h"
#include "index/index_comparison.h"
#include "index/staged_digest.h"

namespace banyan {
namespace {

/// How much of a path from git leads to the query's directory.
std::size_t bytes_above(const StatusQuery& query) {
  return query.directory().native().size() - query.repository.work_tree.native().size();
}

/// Relative to the query's directory, the outer ones first.
std::vector<std::string> nested_prefixes(const StatusQuery& query) {
  std::vector<std::string> nested;
  for (const auto& prefix : query.tree.git_directories) {
    if (prefix.starts_with(query.prefix) && prefix != query.prefix)
      nested.push_back(prefix.substr(query.prefix.size()));
  }
  return nested;
}

struct Compared {
  std::optional<std::vector<std::string>> suspects;
  std::optional<std::vector<fs::path>> unwatched;  // nothing if they are not known
};

Compared compare_with_indexes(const StatusQuery& query, const NodePtr& directory) try {
  if (!directory) return {};
  std::vector<fs::path> unwatched;
  const auto compare = [&](const Node& node, const fs::path& path, const Repository& repository) {
    IndexComparison comparison = compare_with_index(node, path, repository);
    for (const std::string& file : comparison.tracked_but_ignored) unwatched.push_back(path / file);
    return std::move(comparison.suspects);
  };
  auto suspects = compare(*directory, query.directory(), query.repository);
  // Of nested repositories, only a submodule's files count.
  const bool has_submodules = entry_exists(query.repository.work_tree / ".gitmodules");
  for (const std::string& prefix : has_submodules ? nested_prefixes(query) : std::vector<std::string>()) {
    const fs::path path = normal_path(query.directory() / prefix);
    const NodePtr node = listed_directory(directory, prefix);
    if (const auto nested = node ? repository_at(path) : std::nullopt) compare(*node, path, *nested);
  }
  return {std::move(suspects), std::move(unwatched)};
} catch (const Error&) {
  return {};  // Git will say what is wrong.
}

}  // namespace

/// What a status depends on, beside the file table.
struct StatusPremises {
  StateFingerprint files;
  std::string staged;
  std::string index_files;

  bool mean_the_same(const StatusPremises& other) const {
    return files.text() == other.files.text() && staged == other.staged;
  }
  /// Git may have seen an index that came and went between two that stage the same.
  bool have_indexes_of(const StatusPremises& other) const {
    return staged == other.staged && index_files == other.index_files;
  }
};

namespace {

StatusPremises premises_of(const StatusQuery& query, const std::string& upstream,
                           const std::vector<fs::path>& unwatched, std::map<fs::path, StagedDigest>& indexes) {
  StatusPremises premises;
  StateFingerprint& fingerprint = premises.files;
  const auto add_repository = [&](const Repository& repository, const std::string& its_upstream) {
    fingerprint.add_all_but_index(repository, its_upstream);
    StagedDigest& index = indexes[repository.git_dir];
    index.update(repository);
    premises.staged += index.digest() + ' ';
    premises.index_files += index.file();
  };
  add_repository(query.repository, upstream);
  const auto settings = IgnoreSettings::read(query.caller, query.repository);
  for (const fs::path& file : settings.files) fingerprint.add(file);
  fingerprint.add(query.repository.work_tree / settings.excludes_file);
  fingerprint.add(query.repository.work_tree / settings.attributes_file);
  for (fs::path above = query.directory(); above != query.repository.work_tree && above.has_relative_path();) {
    above = above.parent_path();
    for (const char* name : {".gitignore", ".gitattributes"}) fingerprint.add(above / name);
  }
  for (const auto& prefix : nested_prefixes(query)) {
    if (const auto nested = repository_at(query.directory() / prefix)) add_repository(*nested, "");
  }
  for (const fs::path& file : unwatched) fingerprint.add(file);
  return premises;
}

bool lies_at_or_in(std::string_view path, std::string_view outer) {
  return path.starts_with(outer) && (path.size() == outer.size() || path[outer.size()] == '/');
}

/// The paths to ask git about; nothing if it must be asked about all.
std::optional<std::vector<std::string>> paths_to_ask_about(const Node& before, const Node& after,
                                                           const std::vector<std::string>& nested) {
  std::vector<std::string> paths;
  bool all = before.listing->problems != after.listing->problems;
  for_each_change(&before, &after, [&](const std::string& path, const NodePtr& was, const NodePtr& is) {
    const std::string& name = (is ? is : was)->name;
    all = all || name == ".gitignore" || name == ".gitattributes" || name == ".gitmodules" ||
          paths.size() > most_paths_asked_about;
    const bool still_a_directory =
        was && is && was->listing && is->listing && was->listing->problems == is->listing->problems;
    const bool always_ignored = (!was || was->ignored) && (!is || is->ignored);
    if (all || still_a_directory || always_ignored || (!paths.empty() && lies_at_or_in(path, paths.back()))) return;
    // A nested repository is one entry.
    const auto holder =
        std::ranges::find_if(nested, [&](const std::string& prefix) { return path.starts_with(prefix); });
    paths.push_back(holder == nested.end() ? path : holder->substr(0, holder->size() - 1));
  });
  return all ? std::nullopt : std::optional(std::move(paths));
}

/// Git looks later than the file table did. What came and went in between shows in no difference between two trees, so
/// an answer that may have seen it must not be built upon.
bool tree_held(const StatusQuery& query) { return query.tree_now().updates == query.tree.updates; }

/// False if the paths cannot be asked about alone, since git pairs the two ends of a rename only when it sees both.
bool update_paths(RepositoryStatus& status, const StatusQuery& query, const std::vector<std::string>& paths,
                  const std::stop_token& stop) {
  const std::size_t above = bytes_above(query);
  const auto is_asked = [&](std::string_view path) {
    path.remove_prefix(std::min(above, path.size()));
    return std::ranges::any_of(paths, [&](const std::string& asked) { return lies_at_or_in(path, asked); });
  };
  for (const StatusEntry& entry : status.entries) {
    const bool intended = entry.unstaged == FileState::added || entry.unstaged == FileState::renamed;
    if (intended || (!entry.original_path.empty() && (is_asked(entry.path) || is_asked(entry.original_path))))
      return false;
  }
  RepositoryStatus part = StatusReader(query, stop).at(paths, StatusPart::uncounted);
  if (!part.warnings.empty()) return false;
  std::erase_if(status.entries, [&](const StatusEntry& entry) { return is_asked(entry.path); });
  std::ranges::move(part.entries, std::back_inserter(status.entries));
  std::ranges::sort(status.entries, {}, [](const StatusEntry& entry) {
    return std::tuple(entry.unstaged == FileState::untracked, entry.unstaged == FileState::conflicted,
                      std::string_view(entry.path));
  });
  return true;
}

}  // namespace

struct StatusCache::Entry {
  Timestamp used_at = 0;
  fs::path work_tree;
  std::mutex mutex;
  NodePtr directory;  // as it was before git was asked; null if the answer must not be used again
  StatusPremises premises;
  std::map<fs::path, StagedDigest> indexes;
  std::vector<fs::path> unwatched;
  RepositoryStatus status;
};

std::shared_ptr<StatusCache::Entry> StatusCache::entry_for(const StatusQuery& query) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [](const auto& entry) { return is_long_unused(entry.second->used_at); });
  auto& entry = entries_[query.key];
  if (!entry) entry = std::make_shared<Entry>();
  entry->used_at = now();
  entry->work_tree = query.repository.work_tree;
  return entry;
}

void StatusCache::forget(const fs::path& directory) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) { return is_within(entry.second->work_tree, directory); });
}

RepositoryStatus StatusCache::status(const StatusQuery& query, const std::stop_token& stop) {
  const auto entry = entry_for(query);
  const std::lock_guard lock(entry->mutex);
  const NodePtr directory = listed_directory(query.tree.top, query.prefix);
  const NodePtr before = std::exchange(entry->directory, nullptr);

  const auto premises_now = [&] {
    return premises_of(query, entry->status.upstream, entry->unwatched, entry->indexes);
  };
  const StatusPremises at_start = premises_now();
  if (before && directory && at_start.mean_the_same(entry->premises)) {
    const auto paths = paths_to_ask_about(*before, *directory, nested_prefixes(query));
    if (paths && (paths->empty() || update_paths(entry->status, query, *paths, stop))) {
      if (paths->empty() || (tree_held(query) && premises_now().have_indexes_of(at_start)))
        entry->directory = directory;
      return entry->status;
    }
  }

  const Timestamp started = now();
  const Compared compared = compare_with_indexes(query, directory);
  entry->status = StatusReader(query, stop).whole(compared.suspects);
  entry->unwatched = compared.unwatched.value_or(std::vector<fs::path>());
  entry->premises = premises_now();
  const bool held =
      entry->premises.files.held_since(started, at_start.files) && entry->premises.have_indexes_of(at_start);
  // An ignored submodule is a directory that nothing watches.
  const bool all_in_sight = compared.unwatched && std::ranges::none_of(entry->unwatched, [](const fs::path& path) {
                              std::error_code error;
                              return fs::is_directory(path, error) || fs::is_symlink(path, error);
                            });
  if (all_in_sight && entry->status.warnings.empty() && held && tree_held(query)) {
    entry->directory = directory;
  }
  return entry->status;
}

}  // namespace banyan
