#pragma once

#include "direction/carry/installations.h"

namespace banyan {

/// How the packages that one lockfile or manifest asks for stand in a new direction.
struct Dependencies {
  fs::path directory;   // in the direction
  std::string command;  // installs them there
  std::string lack;     // why they may not be ready; empty if they are
  bool builds = false;  // installing also runs the project's own scripts, whose results are not carried
};

/// For a copy that is checked out.
std::vector<Dependencies> check_dependencies(const Copier& copier, const Installations& installations);

}  // namespace banyan
