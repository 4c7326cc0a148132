#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/time.h"
#include "os/files.h"

namespace banyan {

inline constexpr std::size_t project_limit = 16;

struct Project {
  std::string id;
  std::string name;
  fs::path path;      // canonical
  fs::path spelling;  // as it was registered, perhaps through links
  bool writable = true;
};

struct Workspace {
  std::string id;
  std::string name;
  std::vector<Project> projects;
  std::string primary_id;
  Timestamp created_at = 0;

  /// Throws with the list of projects if there is none of that name.
  Project& project(std::string_view project_name);
  const Project* project_with_id(std::string_view project_id) const;
  /// The innermost project that holds this canonical path.
  const Project* project_holding(const fs::path& path) const;
  std::set<std::string> root_names() const;

  /// Throws unless it has 1 to 16 projects with usable names, and no name or directory twice.
  void check() const;
};

/// The canonical path of an absolute one. Throws unless that is a directory that can be a root.
fs::path root_directory(const fs::path& spelling);

/// Whether a canonical path still is one, and a directory.
bool directory_stands(const fs::path& path);

}  // namespace banyan
