#include "checkpoint/capturer.h"

#include <algorithm>

#include "base/parallel.h"
#include "checkpoint/repository_search.h"
#include "checkpoint/root_capture.h"

namespace banyan {

Checkpoint Capturer::capture(const CaptureSource& source, ObjectStore& objects) {
  std::vector<const Root*> roots;
  for (const Root& root : source.boundary.scope().roots) {
    if (root.writable) roots.push_back(&root);
  }
  Checkpoint checkpoint{.created_at = now()};
  std::vector<FileTree> trees(roots.size());
  side_by_side(roots.size(), [&](std::size_t at) { trees[at] = tables_.current(source.boundary, *roots[at]); });

  // No collection can run while the batch is open, and by then the lease protects what was captured.
  ObjectBatch batch(objects);
  const std::uint64_t losses = objects.losses();
  const CaptureStore store{objects, batch, tables_, stamps_directory_};
  std::map<fs::path, std::shared_ptr<const RootCapture>> captures;
  std::vector<fs::path> places;
  std::vector<RootCapture> root_captures(roots.size());
  const auto capture_files = [&](std::size_t at) {
    const Remembered earlier = remembered(roots[at]->path);
    root_captures[at] = capture_root(source, *roots[at], trees[at], store, *earlier.capture, earlier.losses == losses);
  };
  // Each reads its files on all cores, and a second fills the gaps of the first.
  side_by_side(roots.size(), capture_files, 2);
  for (std::size_t at = 0; at < roots.size(); ++at) {
    const Root& root = *roots[at];
    const auto& captured = captures[root.path] = std::make_shared<RootCapture>(std::move(root_captures[at]));
    checkpoint.roots.push_back(captured->root);
    for (const std::string& prefix : captured->top->repositories) places.push_back(normal_path(root.path / prefix));
  }
  checkpoint.repositories = find_repositories(source, std::move(places));
  const std::vector<fs::path> git_dirs = outermost_git_directories(checkpoint.repositories);
  std::vector<std::optional<RootCapture>> git_captures(git_dirs.size());
  const auto capture_git = [&](std::size_t at) {
    const Remembered earlier = remembered(git_dirs[at] / ".git");
    git_captures[at] = capture_git_directory(source, git_dirs[at], store, *earlier.capture, earlier.losses == losses);
  };
  side_by_side(git_dirs.size(), capture_git);
  for (std::optional<RootCapture>& captured : git_captures) {
    if (!captured) continue;
    const fs::path directory = captured->root.path;
    checkpoint.git_trees[directory] = captured->root.tree;
    captures[directory / ".git"] = std::make_shared<RootCapture>(std::move(*captured));
  }
  std::vector<CapturedRoot> vanished = source.vanished;
  for (CapturedRoot& root : vanished) root.tree = batch.add(pack_tree({})).hex();
  batch.commit();

  const auto lease = std::make_shared<std::vector<ObjectId>>();
  checkpoint.lease = lease;
  checkpoint.notices = batch.notices();
  const std::lock_guard lock(mutex_);
  for (const auto& [key, captured] : captures) {
    checkpoint.notices.insert(checkpoint.notices.end(), captured->notices.begin(), captured->notices.end());
    lease->push_back(stored_id(captured->root.tree));
    // What was insisted on must not stay held for good.
    if (source.insisted.empty()) roots_[key] = {captured, losses, now()};
  }
  for (CapturedRoot& root : vanished) {
    lease->push_back(stored_id(root.tree));
    checkpoint.roots.push_back(std::move(root));
  }
  std::erase_if(roots_, [](const auto& root) { return now() - root.second.used_at > 60 * 60'000; });
  std::erase_if(leases_, [](const auto& each) { return each.expired(); });
  leases_.push_back(lease);
  return checkpoint;
}

std::vector<fs::path> Capturer::unheld_in(const fs::path& root) { return remembered(root).capture->unheld; }

void Capturer::forget(const fs::path& directory) {
  const std::lock_guard lock(mutex_);
  std::erase_if(roots_, [&](const auto& root) { return is_within(root.first, directory); });
}

Capturer::Remembered Capturer::remembered(const fs::path& key) {
  const std::lock_guard lock(mutex_);
  const auto found = roots_.find(key);
  return found != roots_.end() ? found->second : Remembered{std::make_shared<RootCapture>()};
}

std::vector<ObjectId> Capturer::leased_trees() {
  const std::lock_guard lock(mutex_);
  std::vector<ObjectId> trees;
  for (const auto& each : leases_) {
    if (const auto lease = each.lock()) trees.insert(trees.end(), lease->begin(), lease->end());
  }
  return trees;
}

void Capturer::expect_only(const std::vector<ObjectId>& kept) {
  const std::lock_guard lock(mutex_);
  for (auto& [path, root] : roots_) {
    if (std::ranges::find(kept, stored_id(root.capture->root.tree)) == kept.end()) root.losses.reset();
  }
}

}  // namespace banyan
