#pragma once

#include <set>

#include "index/file_table.h"

namespace banyan {

using FileLabels = std::set<std::string, std::less<>>;  // as `root:path`

struct FileSearch {
  std::string query;  // `root:` before it keeps to that root; an empty one matches every file
  std::size_t offset = 0;
  std::size_t limit = 20;
  FileLabels changed;
};

struct RankedFile {
  std::string label;  // `root:path`
  bool changed = false;
};

struct RankedFiles {
  std::vector<RankedFile> page;
  std::size_t total = 0;
};

/// The files of all roots that match: changed ones first, then by score, the active project, the shorter path, and
/// the order of names.
RankedFiles rank_files(const Boundary& boundary, FileTables& tables, const FileSearch& search);

}  // namespace banyan
