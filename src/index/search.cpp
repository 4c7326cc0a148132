#include "index/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"

namespace banyan {
namespace {

/// One group to be: a directory in a root's tree.
struct ListingStart {
  const Root* root;
  FileTree tree;
  NodePtr directory;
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
    starts.push_back({.root = owner, .prefix = prefix_in(query.within->path(), owner->path)});
  }
  for (const Root* root : scope.search_order()) {
    if (!query.within) {
      starts.push_back({root});
    } else if (root != starts.front().root && is_within(root->path, query.within->path())) {
      starts.push_back({.root = root, .glob_prefix = prefix_in(root->path, query.within->path())});
    }
  }
  std::atomic<bool> covered = true;
  in_parallel(starts.size(), [&](const NextJob& next) {
    while (const auto job = next()) {
      ListingStart& start = starts[*job];
      try {
        start.tree = tables.current(boundary, *start.root);
        start.directory = start.prefix.empty() ? start.tree.top
                                               : start.tree.top->find(start.prefix.substr(0, start.prefix.size() - 1));
      } catch (const Error&) {
        start.directory = nullptr;  // The walk states what is wrong, or manages with less.
      }
      if (!start.directory || !start.directory->listing) covered = false;
    }
  });
  return covered ? std::optional(std::move(starts)) : std::nullopt;
}

/// Calls `select(node, listed)` for each file, which may fill `listed` in and says whether to keep it.
template <class Select>
FileGroup list_group(const Boundary& boundary, const ListingStart& start, const FileQuery& query, Omissions& omissions,
                     const Select& select) {
  const Scope& scope = boundary.scope();
  FileGroup group{try_open_canonical(normal_path(start.root->path / start.prefix)),
                  start.root->name + ':' + start.prefix};
  if (!group.directory) throw system_error("open " + group.label_prefix);
  const auto state_problems = [&](const Node& directory) {
    for (const auto& [path, cause] : directory.listing->problems)
      omissions.add(fmt::format("{} ({})", scope.label(path), cause));
  };
  state_problems(*start.directory);
  if (!start.tree.blind_spot.empty()) {
    omissions.remark(
        fmt::format("{} is read anew for each search, since {}.", start.root->name, start.tree.blind_spot));
  }

  const auto inner_roots = inner_root_prefixes(scope, *start.root);
  std::string top = start.glob_prefix;
  std::string path;
  for_each_entry(*start.directory, top, [&](const std::string& prefix, const NodePtr& node) {
    const auto relative = [&] { return prefix.substr(start.glob_prefix.size()) + node->name; };
    if (node->listing) {
      if (!inner_roots.empty() && std::ranges::count(inner_roots, start.prefix + relative() + '/') > 0) return false;
      state_problems(*node);
      return true;
    }
    if (query.glob && !query.glob->matches(path.assign(prefix).append(node->name))) return true;
    ListedFile listed;
    if (!select(*node, listed)) return true;
    listed.path = relative();
    group.files.push_back(std::move(listed));
    return true;
  });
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
  return list_groups(boundary, *starts, query, omissions, [](const Node& node, ListedFile& listed) {
    listed.is_link = !node.is_file();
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
  FileSet files = list_groups(boundary, *starts, query, omissions, [&](const Node& node, ListedFile& listed) {
    auto parts = node.is_file() ? lookup.parts_of(node) : std::nullopt;
    if (!parts) return false;
    if (lookup.is_pending(node)) pending_bytes += node.status.size + cost_of_opening;
    listed.parts = std::move(*parts);
    listed.changed_ns = node.status.changed_ns;
    return true;
  });
  if (pending_bytes > bytes_worth_indexing) index.request_update();
  return files;
}

std::vector<std::pair<const Root*, FileTree>> root_trees(FileTables& tables, const Boundary& boundary,
                                                         Omissions& omissions) {
  std::vector<std::pair<const Root*, FileTree>> trees;
  for (const Root* root : boundary.scope().search_order()) trees.push_back({root, {}});
  std::mutex omitting;
  in_parallel(trees.size(), [&](const NextJob& next) {
    while (const auto job = next()) {
      auto& [root, tree] = trees[*job];
      try {
        tree = tables.current(boundary, *root);
      } catch (const Error& error) {
        const std::lock_guard lock(omitting);
        omissions.add(fmt::format("the root {} ({})", root->name, error.what()));
      }
    }
  });
  std::erase_if(trees, [](const auto& entry) { return !entry.second.top; });
  return trees;
}

}  // namespace banyan
