#include "checkpoint/root_repositories.h"

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "git/git.h"
#include "git/head_file.h"
#include "git/index_file.h"
#include "git/state_fingerprint.h"

namespace banyan {
namespace {

std::string index_state_of(const Repository& repository) {
  StateFingerprint state;
  state.add(repository.git_dir / "index");
  return state.held_since(now()) ? state.text() : new_id('i');
}

IndexEntries index_on_disk(const Repository& repository) try { return read_index(repository); } catch (const Error&) {
  return {};  // a broken repository must not keep its files from being captured
}

}  // namespace

RootRepositories::RootRepositories(const CaptureSource& source, const FileTree& tree, const TrackedLists& known)
    : source_(source), root_(tree.directory) {
  if (auto around = enclosing_repository(root_)) repositories_.emplace("", std::move(*around));
  for (const std::string& prefix : tree.git_directories) {
    if (prefix.empty() || source.boundary.scope().owner(normal_path(root_ / prefix))->path != root_) continue;
    if (auto nested = repository_at(normal_path(root_ / prefix))) repositories_.emplace(prefix, std::move(*nested));
  }
  for (const auto& [prefix, repository] : repositories_) {
    const std::string& state = index_states_[prefix] = index_state_of(repository);
    const auto list = known.find(prefix);
    if (list != known.end() && list->second->index_state == state) lists_.insert(*list);
  }
}

std::map<std::string, std::string> RootRepositories::heads() const {
  std::map<std::string, std::string> heads;
  for (const auto& [prefix, repository] : repositories_) {
    try {
      const auto head = head_from_files(repository);
      heads[prefix] = head ? *head : source_.git(normal_path(root_ / prefix)).head_commit().value_or("");
    } catch (const std::exception&) {
      heads[prefix] = "";  // a broken repository must not keep its files from being captured
    }
  }
  return heads;
}

std::string RootRepositories::fingerprint() const {
  std::string text;
  for (const auto& [prefix, state] : index_states_) text.append(prefix).append(state);
  return text;
}

bool RootRepositories::tracks(std::string_view path) {
  std::string_view prefix = path;
  auto owner = index_states_.end();
  while (owner == index_states_.end() && !prefix.empty()) {
    prefix.remove_suffix(1);
    prefix = prefix.substr(0, prefix.rfind('/') + 1);
    owner = index_states_.find(prefix);
  }
  if (owner == index_states_.end()) return false;
  path.remove_prefix(prefix.size());
  const auto& sorted = tracked_in(owner->first).sorted;
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), path);
  return found != sorted.end() && (path.ends_with('/') ? found->starts_with(path) : *found == path);
}

const TrackedPaths& RootRepositories::tracked_in(const std::string& prefix) {
  auto& list = lists_[prefix];
  if (list) return *list;
  const auto made = std::make_shared<TrackedPaths>();
  made->index_state = index_states_.at(prefix);
  const Repository& repository = repositories_.at(prefix);
  // A repository that holds the home directory is out of the scope, and so of git's sight.
  if (source_.boundary.scope().owner(repository.work_tree) != nullptr) {
    const std::string inner = (root_ / prefix).native().substr((repository.work_tree / "").native().size());
    for (const IndexEntry& entry : index_on_disk(repository)) {
      if (entry.path.starts_with(inner)) made->sorted.push_back(entry.path.substr(inner.size()));
    }
  }
  list = made;
  return *list;
}

}  // namespace banyan
