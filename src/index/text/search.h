#pragma once

#include "index/text/text_index.h"
#include "index/walk.h"

// Answers from the file tables. What lies outside them (beyond the roots, or in an ignored directory that the query
// names) is walked instead, so the results are always those of `walk_files`.
namespace banyan {

/// The same files as `walk_files` gives.
FileSet list_files(FileTables& tables, const Boundary& boundary, const FileQuery& query, Omissions& omissions,
                   const std::stop_token& stop = {});

/// Those of them that may hold a match, each with the parts where it may be. `count_matches` says which do.
FileSet search_files(FileTables& tables, TextIndex& index, const Boundary& boundary, const FileQuery& query,
                     const TextPattern& pattern, Omissions& omissions, const std::stop_token& stop = {});

/// The trees of these roots, read side by side. A root that fails is left out and stated.
std::vector<std::pair<const Root*, FileTree>> root_trees(FileTables& tables, const Boundary& boundary,
                                                         const std::vector<const Root*>& roots, Omissions& omissions);

/// The same for all roots, in search order.
std::vector<std::pair<const Root*, FileTree>> root_trees(FileTables& tables, const Boundary& boundary,
                                                         Omissions& omissions);

}  // namespace banyan
