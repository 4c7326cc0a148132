#include "index/tracked_overlay.h"

#include <algorithm>

#include "index/flat_tree.h"

namespace banyan {
namespace {

/// Makes new nodes only for the directories that lead to an ignored entry with a tracked counterpart.
NodePtr joined_tree(const NodePtr& by_rules, const NodePtr& tracked, const std::vector<Problem>& more_problems = {}) {
  if (by_rules->ignored && tracked) return tracked;
  if (!by_rules->listing || (!tracked && more_problems.empty())) return by_rules;
  const Listing& own = *by_rules->listing;
  auto listing = std::make_unique<Listing>(own);
  std::ranges::copy(more_problems, std::back_inserter(listing->problems));
  for (NodePtr& entry : listing->entries) entry = joined_tree(entry, tracked ? tracked->find(entry->name) : nullptr);
  auto node = std::make_shared<Node>();
  node->name = by_rules->name;
  node->status = by_rules->status;
  node->listing = std::move(listing);
  return node;
}

}  // namespace

FileTree TrackedOverlay::laid_over(FileTree tree, const Boundary& boundary) {
  const std::lock_guard lock(mutex_);
  const auto repository = enclosing_repository(directory_);
  const fs::path work_tree = repository ? repository->work_tree : fs::path();
  const bool other_repository = std::exchange(work_tree_, work_tree) != work_tree;
  if (tracked_.forget_changed() || other_repository || changes_what_is_wanted(tree)) {
    by_rules_ = nullptr;
    problems_.clear();
    std::vector<std::string> paths;
    find_wanted(*tree.top, directory_.native(), repository, paths);
    PathSet wanted(std::move(paths));
    if (!wanted_ || *wanted_ != wanted) wanted_ = std::make_shared<const PathSet>(std::move(wanted));
    if (wanted_->empty()) table_.reset();
    if (!wanted_->empty() && !table_) table_ = std::make_unique<FileTable>(directory_, feed_);
  }

  const FileTree tracked = table_ ? table_->current(boundary, wanted_) : FileTree();
  if (by_rules_ != tree.top || only_tracked_ != tracked.top) {
    by_rules_ = tree.top;
    only_tracked_ = tracked.top;
    joined_ = joined_tree(by_rules_, only_tracked_, problems_);
    flat_ = joined_ == tree.top ? tree.flat : std::make_shared<LazyFlatTree>(joined_);
  }
  tree.top = joined_;
  tree.flat = flat_;
  if (tree.blind_spot.empty()) tree.blind_spot = tracked.blind_spot;
  return tree;
}

bool TrackedOverlay::changes_what_is_wanted(const FileTree& tree) {
  if (!by_rules_) return true;
  bool changes = false;
  for_each_change(by_rules_.get(), tree.top.get(), [&](const std::string&, const NodePtr& was, const NodePtr& is) {
    const auto has_git = [](const NodePtr& node) { return node && node->listing && node->listing->has_git; };
    changes = changes || (was && was->ignored) != (is && is->ignored) || has_git(was) != has_git(is);
  });
  return changes;
}

void TrackedOverlay::find_wanted(const Node& directory, const std::string& path,
                                 const std::optional<Repository>& repository, std::vector<std::string>& wanted) {
  const auto unused = [&](const fs::path& file, const std::string& cause) { problems_.push_back({file, cause}); };
  for (const NodePtr& entry : directory.listing->entries) {
    if (entry->listing) {
      const std::string inner = path + '/' + entry->name;
      const auto nested = entry->listing->has_git ? repository_at(inner) : std::nullopt;
      find_wanted(*entry, inner, nested ? nested : repository, wanted);
    } else if (entry->ignored && repository) {
      std::ranges::move(tracked_.at(*repository, path + '/' + entry->name, unused), std::back_inserter(wanted));
    }
  }
}

}  // namespace banyan
