#include "index/fuzzy_files.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/text.h"
#include "index/fuzzy.h"

namespace banyan {
namespace {

/// Keeps the best few of the files that it is shown, so that only those need a label.
class FileRanking {
 public:
  FileRanking(const FileSearch& search, std::string_view query) : search_(search), matcher_(query) {}

  void add_root(const Boundary& boundary, const Root& root, const FileTree& tree) {
    root_ = &root;
    inactive_ = &root != &boundary.scope().active();
    excluded_ = excluded_paths(boundary, root);
    has_hidden_ = boundary.hidden() != nullptr;
    changed_.clear();
    const std::string start = root.name + ':';
    for (const std::string_view label : search_.changed) {
      if (label.starts_with(start)) changed_.insert(tree.top->find(label.substr(start.size())).get());
    }
    add_directory(*tree.top, "");
  }

  RankedFiles finish() {
    std::ranges::sort_heap(best_, {}, &Candidate::rank);
    RankedFiles result{.total = total_};
    for (std::size_t index = search_.offset; index < best_.size(); ++index) {
      result.page.push_back(std::move(best_[index].file));
    }
    return result;
  }

 private:
  using Rank = std::tuple<bool, int, bool, bool, std::size_t, std::size_t>;  // lower is better
  struct Candidate {
    Rank rank;
    RankedFile file;
  };

  void add_directory(const Node& directory, const std::string& prefix) {
    if (!directory.listing) return;
    matcher_.enter(root_->name, prefix);
    for (const NodePtr& entry : directory.listing->entries) {
      if (entry->ignored) continue;
      if (!entry->is_directory()) {
        if (!has_hidden_ || !lies_beneath(prefix + entry->name, excluded_)) consider(*entry, prefix);
        continue;
      }
      const std::string inner = prefix + entry->name + '/';
      if (lies_beneath(inner, excluded_)) continue;
      add_directory(*entry, inner);
      matcher_.enter(root_->name, prefix);
    }
  }

  void consider(const Node& entry, const std::string& prefix) {
    const auto score = matcher_.score(entry.name);
    if (!score) return;
    const bool changed = changed_.contains(&entry);
    // Most long paths hold the letters of a word somewhere.
    const bool leads = changed && matcher_.occurs_whole(entry.name);
    const Rank rank{!leads, -*score, !changed, inactive_, prefix.size() + entry.name.size(), total_++};
    if (best_.size() >= search_.offset + search_.limit) {
      if (best_.empty() || best_.front().rank < rank) return;
      std::ranges::pop_heap(best_, {}, &Candidate::rank);
      best_.pop_back();
    }
    best_.push_back({rank, {root_->name + ':' + prefix + entry.name, changed}});
    std::ranges::push_heap(best_, {}, &Candidate::rank);
  }

  const FileSearch& search_;
  FuzzyMatcher matcher_;
  const Root* root_ = nullptr;
  bool inactive_ = false;
  std::vector<std::string> excluded_;
  bool has_hidden_ = false;
  std::unordered_set<const Node*> changed_;
  std::vector<Candidate> best_;  // a heap, the worst on top
  std::size_t total_ = 0;
};

}  // namespace

RankedFiles rank_files(const Boundary& boundary, FileTables& tables, const FileSearch& search) {
  const Scope& scope = boundary.scope();
  std::string_view query = trim(search.query);
  const std::size_t colon = query.find(':');
  const Root* only = colon == std::string_view::npos ? nullptr : scope.find(query.substr(0, colon));
  if (only != nullptr) {
    query.remove_prefix(colon + 1);
    if (query.starts_with('/')) query.remove_prefix(1);
  }

  FileRanking ranking(search, query);
  for (const Root* root : scope.file_owners()) {
    if (only != nullptr && root->path != only->path) continue;
    ranking.add_root(boundary, *root, tables.searched(boundary, *root));
  }
  return ranking.finish();
}

}  // namespace banyan
