#include "index/file_table.h"

#include <algorithm>

#include "index/flat_tree.h"
#include "index/ignore_files.h"
#include "index/tracked_overlay.h"
#include "index/tree_update.h"

namespace banyan {
namespace {

/// Changes when the rules that a nested repository takes from its `.git` and from the user's settings do.
std::uint64_t repository_rules_fingerprint(const fs::path& path, const Caller& caller) {
  const auto repository = repository_at(path);
  if (!repository) return 0;
  return 1 + first_rules(path, repository, caller, [](const fs::path&, const std::string&) {}).fingerprint() +
         EncodingRules::at_top(path, repository, caller).fingerprint();
}

void replace_problem_paths(std::multiset<fs::path>& paths, const NodePtr& before, const NodePtr& after) {
  if (before && before->listing) {
    for (const Problem& problem : before->listing->problems) paths.extract(problem.path);
  }
  if (after && after->listing) {
    for (const Problem& problem : after->listing->problems) paths.insert(problem.path);
  }
}

}  // namespace

void refuse_fifos_for_git(const FileTree& tree, const fs::path& directory) {
  for (const fs::path& path : tree.problem_paths) {
    const bool is_read = is_within(path, directory) || is_within(directory, path.parent_path());
    if (is_read && entry_type(path) == fs::file_type::fifo) {
      throw Error(ErrorKind::refused, path.string() + " is a FIFO, for which git would wait", "Remove it.");
    }
  }
}

FileTree FileTable::current(const Boundary& boundary, const std::shared_ptr<const PathSet>& only) {
  // A root that is refused stops all work, so the user mends it soon. An ignored folder is only left out.
  const Timestamp refusal_lifetime_ms = unlisted_ != nullptr ? 30 * 60'000 : 60'000;
  const std::lock_guard lock(mutex_);
  if (refusal_ && now() - refused_at_ < refusal_lifetime_ms) throw Error(*refusal_);

  const bool was_trusted = std::exchange(trusted_, false);
  const ChangeFeed::Changes changes = changes_.take();
  StalePaths stale;
  for (const auto& path : changes.paths) stale.add(path);
  stale.named = stale.named || changes.everything || !was_trusted;
  if (std::exchange(only_, only) != only) stale.named = true;

  // No report comes when a directory above the root is replaced, or when ignore rules outside it change.
  const Fd root = open_canonical(tree_.directory);
  const std::uint64_t inode = status_of(root).inode;
  const Listing above = unlisted_ != nullptr ? Listing() : check_outer_rules(boundary, stale);
  if (std::exchange(root_inode_, inode) != inode) stale.named = true;
  check_linked_files(root, stale);

  try {
    while (stale.named || !stale.beneath.empty()) {
      ++tree_.updates;
      TreeUpdate update(boundary, tree_.directory, changes_, unlisted_, only_.get());
      const bool new_links = adopt(update.run(tree_.top, stale, above));
      if (stale.named || !update.blind_spot().empty()) tree_.blind_spot = update.blind_spot();
      stale = {};
      if (new_links) check_linked_files(root, stale);
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::refused) throw;
    refusal_ = error;
    refused_at_ = now();
    changes_.unwatch("");
    throw;
  }
  trusted_ = tree_.blind_spot.empty();
  return tree_;
}

Listing FileTable::check_outer_rules(const Boundary& boundary, StalePaths& stale) {
  Listing above;
  above.rules =
      rules_above(tree_.directory, tree_.directory, boundary.caller(),
                  [&](const fs::path& file, const std::string& cause) { above.problems.push_back({file, cause}); });
  above.encodings = EncodingRules::above(tree_.directory, tree_.directory, boundary.caller());
  const std::uint64_t both = above.rules.fingerprint() + above.encodings.fingerprint();
  if (std::exchange(outer_rules_[""], both) != both) stale.named = true;
  for (auto& [prefix, fingerprint] : outer_rules_) {
    if (prefix.empty()) continue;
    const auto today = repository_rules_fingerprint(normal_path(tree_.directory / prefix), boundary.caller());
    if (std::exchange(fingerprint, today) != today) stale.add(prefix);
  }
  return above;
}

// A write through one hard link is reported for that name alone, and not at all if it lies outside.
void FileTable::check_linked_files(const Fd& root, StalePaths& stale) const {
  for (const auto& path : linked_files_) {
    const NodePtr node = tree_.top->find(path);
    const auto status = try_status(root, path);
    if (!node || !status || !node->settled || !same_status(node->status, *status)) stale.add(path);
  }
}

bool FileTable::adopt(NodePtr top) {
  std::set<std::uint64_t> newly_linked;
  replace_problem_paths(tree_.problem_paths, tree_.top, top);
  for_each_change(
      tree_.top.get(), top.get(), [&](const std::string& path, const NodePtr& before, const NodePtr& after) {
        replace_problem_paths(tree_.problem_paths, before, after);
        const auto holds_git = [](const NodePtr& node) { return node && node->listing && node->listing->has_git; };
        // An unknown fingerprint has the directory read again at the next question, which is always safe.
        if (holds_git(after)) outer_rules_.emplace(path + '/', 0);
        if (holds_git(before) && !holds_git(after)) outer_rules_.erase(path + '/');
        // A local clone links all its objects, and git never rewrites one.
        const bool is_object = unlisted_ != nullptr && path.starts_with("objects/");
        if (!after || !after->is_file() || after->status.links == 1 || is_object) {
          linked_files_.erase(path);
        } else if (linked_files_.insert(path).second && tree_.top) {
          newly_linked.insert(after->status.inode);
        }
      });
  if (top != tree_.top) tree_.flat = std::make_shared<LazyFlatTree>(top);
  tree_.top = std::move(top);
  tree_.git_directories.clear();
  for (const auto& [prefix, fingerprint] : outer_rules_) {
    if (!prefix.empty() || tree_.top->listing->has_git) tree_.git_directories.push_back(prefix);
  }

  // The name that a file already had gets no report of its new link.
  bool found = false;
  std::string start;
  if (newly_linked.empty()) return found;
  for_each_entry(*tree_.top, start, [&](const std::string& prefix, const NodePtr& node) {
    if (node->is_file() && newly_linked.contains(node->status.inode))
      found |= linked_files_.insert(prefix + node->name).second;
    return true;
  });
  return found;
}

FileTree FileTables::current(const Boundary& boundary, const Root& root) {
  return of_all_files(boundary, root.path, nullptr);
}

FileTree FileTables::searched(const Boundary& boundary, const Root& root) {
  std::unique_lock lock(mutex_);
  Entry& entry = tables_[{root.path.native(), nullptr}];
  if (!entry.overlay) entry.overlay = std::make_shared<TrackedOverlay>(root.path, feed_);
  entry.used_at = now();
  const std::shared_ptr<TrackedOverlay> overlay = entry.overlay;
  lock.unlock();
  return overlay->laid_over(current(boundary, root), boundary);
}

FileTree FileTables::of_all_files(const Boundary& boundary, const fs::path& directory, UnlistedTest unlisted) {
  std::shared_ptr<FileTable> table;
  {
    const std::lock_guard lock(mutex_);
    Entry& entry = tables_[{directory.native(), unlisted}];
    if (!entry.table) entry.table = std::make_shared<FileTable>(directory, feed_, unlisted);
    entry.used_at = now();
    table = entry.table;
  }
  return table->current(boundary);
}

void FileTables::release_idle() {
  finder_.release_idle();
  const std::lock_guard lock(mutex_);
  std::erase_if(tables_, [](const auto& entry) { return is_long_unused(entry.second.used_at); });
}

void FileTables::forget(const fs::path& directory) {
  finder_.forget(directory);
  std::vector<Entry> dropped;  // once the lock is released
  const std::lock_guard lock(mutex_);
  std::erase_if(tables_, [&](const auto& entry) {
    const bool gone = is_within(entry.first.first, directory);
    if (gone) dropped.push_back(entry.second);
    return gone;
  });
}

std::vector<std::string> inner_root_prefixes(const Scope& scope, const Root& root) {
  std::vector<std::string> prefixes;
  for (const Root& other : scope.roots) {
    if (other.path != root.path && is_within(other.path, root.path)) {
      prefixes.push_back(other.path.native().substr(root.path.native().size() + 1) + '/');
    }
  }
  return prefixes;
}

std::vector<std::string> excluded_paths(const Boundary& boundary, const Root& root) {
  std::vector<std::string> excluded = inner_root_prefixes(boundary.scope(), root);
  if (!boundary.hidden()) return excluded;
  for (const fs::path& path : boundary.hidden()->paths) {
    if (!is_within(path, root.path)) continue;
    excluded.push_back(path.lexically_relative(root.path).native() +
                       (entry_type(path) == fs::file_type::directory ? "/" : ""));
  }
  return excluded;
}

bool lies_beneath(std::string_view path, const std::vector<std::string>& prefixes) {
  return std::ranges::any_of(prefixes, [&](const std::string& prefix) {
    return prefix.ends_with('/') ? path.starts_with(prefix) : path == prefix;
  });
}

}  // namespace banyan
