#include "index/path_finder.h"

#include <algorithm>
#include <set>

#include "index/file_table.h"

namespace banyan {

struct PathFinder::Answer {
  std::mutex mutex;
  NodePtr top;
  std::set<std::string> wanted;
  std::set<std::string> unlisted;
  std::set<std::string> unreadable;
};

FoundPaths PathFinder::find(const Boundary& boundary, const Root& root, const PathQuestion& question) {
  FoundPaths found = find_in(root.path, tables_.current(boundary, root).top, question);
  for (const fs::path& folder : std::exchange(found.passed, {})) {
    if (!question.enters(folder)) {
      found.passed.push_back(folder);
      continue;
    }
    try {
      FoundPaths inner = find_in(folder, tables_.of_all_files(boundary, folder, question.unlisted).top, question);
      for (const auto part : {&FoundPaths::paths, &FoundPaths::passed, &FoundPaths::unreadable}) {
        std::ranges::move(inner.*part, std::back_inserter(found.*part));
      }
    } catch (const Error& error) {
      if (!entry_exists(folder)) continue;
      (error.kind() == ErrorKind::refused ? found.too_large : found.unreadable).push_back(folder);
    }
  }
  return found;
}

FoundPaths PathFinder::find_in(const fs::path& directory, const NodePtr& top, const PathQuestion& question) {
  std::unique_lock all(mutex_);
  auto& [kept, used_at] = answers_[{directory.native(), question.key}];
  if (!kept) kept = std::make_shared<Answer>();
  used_at = now();
  const std::shared_ptr<Answer> answer = kept;
  all.unlock();

  const std::lock_guard lock(answer->mutex);
  const auto note = [&](const std::string& path, const Node* node) {
    const auto mark = [&](std::set<std::string>& paths, bool belongs) {
      if (belongs) paths.insert(path);
      if (!belongs) paths.erase(path);
    };
    mark(answer->wanted, node != nullptr && question.wants(path, *node));
    mark(answer->unlisted, node != nullptr && node->is_directory() && !node->listing);
    mark(answer->unreadable, node != nullptr && node->listing && !node->listing->complete);
  };
  note(directory, top.get());
  const std::string prefix = directory / "";
  for_each_change(answer->top.get(), top.get(), [&](const std::string& path, const NodePtr&, const NodePtr& after) {
    note(prefix + path, after.get());
  });
  answer->top = top;
  const auto listed = [](const std::set<std::string>& paths) {
    return std::vector<fs::path>(paths.begin(), paths.end());
  };
  return {listed(answer->wanted), listed(answer->unlisted), listed(answer->unreadable)};
}

void PathFinder::forget(const fs::path& directory) {
  const std::lock_guard lock(mutex_);
  std::erase_if(answers_, [&](const auto& entry) { return is_within(entry.first.first, directory); });
}

void PathFinder::release_idle() {
  const std::lock_guard lock(mutex_);
  std::erase_if(answers_, [](const auto& entry) { return is_long_unused(entry.second.second); });
}

}  // namespace banyan
