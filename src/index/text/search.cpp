#include "index/text/search.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "index/flat_tree.h"

namespace banyan {
namespace {

/// One group to be: a directory in a root's tree.
struct ListingStart {
  const Root* root;
  FileTree tree;
  std::string prefix;       // of the directory, in the root
  std::string glob_prefix;  // of the directory, as the query's glob sees it
};

std::string prefix_in(const fs::path& path, const fs::path& directory) {
  return path == directory ? "" : path.lexically_relative(directory).string() + '/';
}

/// Nothing if the tables do not cover the query.
std::optional<std::vector<ListingStart>> listing_starts(FileTables& tables, const Boundary& boundary,
                                                        const FileQuery& query) {
  const Scope& scope = boundary.scope();
  std::vector<ListingStart> starts;
  if (query.within) {
    const Root* owner = scope.owner(query.within->path());
    if (owner == nullptr || query.within->existing().type != FileType::directory) return std::nullopt;
    starts.push_back({.root = owner, .tree = FileTree{}, .prefix = prefix_in(query.within->path(), owner->path)});
  }
  for (const Root* root : scope.file_owners()) {
    if (!query.within) {
      starts.push_back({root});
    } else if (root != starts.front().root && is_within(root->path, query.within->path())) {
      starts.push_back({.root = root, .tree = FileTree{}, .glob_prefix = prefix_in(root->path, query.within->path())});
    }
  }
  std::atomic<bool> covered = true;
  in_parallel(starts.size(), [&](const NextJob& next) {
    while (const auto job = next()) {
      ListingStart& start = starts[*job];
      try {
        start.tree = tables.searched(boundary, *start.root);
        const NodePtr directory = listed_directory(start.tree.top, start.prefix);
        if (!directory || directory->listing->only_tracked) covered = false;
      } catch (const Error&) {
        covered = false;  // The walk states what is wrong, or manages with less.
      }
    }
  });
  return covered ? std::optional(std::move(starts)) : std::nullopt;
}

/// Calls `select(file, listed)` for each file, which may fill `listed` in and says whether to keep it.
template <class Select>
FileGroup list_group(const Boundary& boundary, const ListingStart& start, const FileQuery& query, Omissions& omissions,
                     const Select& select) {
  const Scope& scope = boundary.scope();
  FileGroup group{try_open_canonical(normal_path(start.root->path / start.prefix)),
                  start.root->name + ':' + start.prefix};
  if (!group.directory) throw system_error("open " + group.label_prefix);
  const auto excluded = excluded_paths(boundary, *start.root);
  const auto is_covered = [&](const std::string& prefix) {
    return prefix.starts_with(start.prefix) && !lies_beneath(prefix, excluded);
  };
  const FlatTree& flat = start.tree.flat->get();
  for (const auto& [prefix, problem] : flat.problems()) {
    if (is_covered(prefix)) omissions.add(fmt::format("{} ({})", scope.label(problem.path), problem.cause));
  }
  if (!start.tree.blind_spot.empty()) {
    omissions.remark(
        fmt::format("{} is read anew for each search, since {}.", start.root->name, start.tree.blind_spot));
  }

  ListedFile listed;
  std::string glob_path;
  for (const FlatTree::Run& run : flat.runs()) {
    if (!is_covered(run.prefix)) continue;
    const std::string_view prefix = std::string_view(run.prefix).substr(start.prefix.size());
    for (const FlatTree::File& file : flat.files(run)) {
      const std::string_view name = flat.name(file);
      if (query.glob && !(query.glob->may_match_name(name) &&
                          query.glob->matches(glob_path.assign(start.glob_prefix).append(prefix).append(name)))) {
        continue;
      }
      if (!select(file, listed)) continue;
      if (boundary.hidden() && lies_beneath(run.prefix + std::string(name), excluded)) continue;
      listed.path.reserve(prefix.size() + name.size());
      listed.path.append(prefix).append(name);
      group.files.push_back(std::exchange(listed, {}));
    }
  }
  return group;
}

template <class Select>
FileSet list_groups(const Boundary& boundary, const std::vector<ListingStart>& starts, const FileQuery& query,
                    Omissions& omissions, const Select& select) {
  FileSet files;
  files.reserve(starts.size());
  for (const ListingStart& start : starts) files.push_back(list_group(boundary, start, query, omissions, select));
  return files;
}

}  // namespace

FileSet list_files(FileTables& tables, const Boundary& boundary, const FileQuery& query, Omissions& omissions,
                   const std::stop_token& stop) {
  const auto starts = listing_starts(tables, boundary, query);
  if (!starts) return walk_files(boundary, query, omissions, stop);
  return list_groups(boundary, *starts, query, omissions, [](const FlatTree::File& file, ListedFile& listed) {
    listed.is_link = !file.node->is_file();
    if (file.node->encoding) listed.encoding = *file.node->encoding;
    return true;
  });
}

FileSet search_files(FileTables& tables, TextIndex& index, const Boundary& boundary, const FileQuery& query,
                     const TextPattern& pattern, Omissions& omissions, const std::stop_token& stop) {
  // Less than this is quicker to scan each time than to keep in a shard of its own.
  constexpr std::uint64_t bytes_worth_indexing = 1 << 20;
  constexpr std::uint64_t cost_of_opening = 16 << 10;
  const auto starts = listing_starts(tables, boundary, query);
  if (!starts) return walk_files(boundary, query, omissions, stop);
  for (const ListingStart& start : *starts) index.open(start.tree);

  const TextLookup lookup = index.look_up(pattern);
  std::uint64_t pending_bytes = 0;
  FileSet files = list_groups(boundary, *starts, query, omissions, [&](const FlatTree::File& file, ListedFile& listed) {
    const std::atomic_ref seen_key(file.text_key);
    if (lookup.rules_out(seen_key.load(std::memory_order_relaxed))) return false;
    const Node& node = *file.node;
    const std::uint64_t key = node.is_file() ? node.text_key.load() : TextKey::no_text;
    seen_key.store(key, std::memory_order_relaxed);
    if (lookup.rules_out(key)) return false;
    if (lookup.is_pending(key)) pending_bytes += node.status.size + cost_of_opening;
    // The index has the offsets of the decoded text.
    if (node.encoding) {
      listed.encoding = *node.encoding;
    } else {
      listed.parts = lookup.parts_of(key);
    }
    listed.changed_ns = node.status.changed_ns;
    return true;
  });
  if (pending_bytes > bytes_worth_indexing) index.request_update();
  return files;
}

std::vector<std::pair<const Root*, FileTree>> root_trees(FileTables& tables, const Boundary& boundary,
                                                         const std::vector<const Root*>& roots, Omissions& omissions) {
  std::vector<std::pair<const Root*, FileTree>> trees;
  trees.reserve(roots.size());
  for (const Root* root : roots) trees.push_back({root, {}});
  std::mutex omitting;
  in_parallel(trees.size(), [&](const NextJob& next) {
    while (const auto job = next()) {
      auto& [root, tree] = trees[*job];
      try {
        tree = tables.searched(boundary, *root);
      } catch (const Error& error) {
        const std::lock_guard lock(omitting);
        omissions.add(fmt::format("the root {} ({})", root->name, error.what()));
      }
    }
  });
  std::erase_if(trees, [](const auto& entry) { return !entry.second.top; });
  return trees;
}

std::vector<std::pair<const Root*, FileTree>> root_trees(FileTables& tables, const Boundary& boundary,
                                                         Omissions& omissions) {
  return root_trees(tables, boundary, boundary.scope().file_owners(), omissions);
}

}  // namespace banyan
