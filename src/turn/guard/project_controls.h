#pragma once

#include <string_view>
#include <vector>

#include "turn/guard/control.h"

// Which files of a project are controls, at any depth.
namespace banyan {

struct ProjectControl {
  std::string_view name;   // of an entry in any folder; a leading `*` stands for any start
  std::string_view inner;  // its controls, if it is a folder, between spaces. A final slash takes all beneath
  ControlRole role = ControlRole::project;
};

/// Null for almost every name.
const ProjectControl* project_control_named(std::string_view name);

/// For a path in a commit, which no link has to be followed for.
bool is_project_control(const fs::path& relative);

/// Whether two versions of a project's control differ only in settings that run nothing, such as the width of a tab,
/// or in what an agent records as the user answers it.
bool differ_in_plain_settings(const fs::path& path, std::string_view before, std::string_view after);

}  // namespace banyan
