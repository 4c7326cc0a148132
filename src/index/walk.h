#pragma once

#include <optional>
#include <stop_token>

#include "index/file_set.h"
#include "index/glob.h"
#include "scope/location.h"

namespace banyan {

struct FileQuery {
  std::optional<Location> within;  // a directory or a file; without it, all roots
  std::optional<Glob> glob;        // for paths relative to `within`, or to each root
};

/// Lists the regular files and links that git tracks or its rules do not ignore, by reading the directories.
/// Links are not followed. A root, and whatever `within` names, is covered even if it is ignored itself.
FileSet walk_files(const Boundary& boundary, const FileQuery& query, Omissions& omissions,
                   const std::stop_token& stop = {});

}  // namespace banyan
