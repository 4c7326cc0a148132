#pragma once

#include <functional>

#include "direction/direction.h"
#include "git/git.h"
#include "scope/location.h"

namespace banyan {

class Database;

/// The mainline or the direction, as a merge reaches it.
struct MergeSide {
  std::function<Git(const fs::path&)> git;  // sandboxed to this side, with hooks off
  Boundary boundary;
};

/// What a merge is handed by the layers that know sessions.
struct MergeHost {
  Database& database;
  Directories directories;
  Direction direction;
  MergeSide mainline;
  MergeSide inside;
  bool sandboxed = true;
  std::function<void(const std::string&)> notice;
};

}  // namespace banyan
