#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/directories.h"

// Changes to the user's config.toml. All but the changed list stays as the user wrote it, byte for byte.
namespace banyan {

struct ListSetting {
  std::string key;        // dotted, as in "sandbox.read"
  std::string workspace;  // empty for the general settings
};

/// What the list itself holds: a workspace's is without the general one.
std::vector<std::string> values_in(const Directories& directories, const ListSetting& list);

/// False if the list holds the value already. Creates the file and the list as needed.
bool add_to_list(const Directories& directories, const ListSetting& list, const std::string& value);

/// False if the list does not hold the value.
bool remove_from_list(const Directories& directories, const ListSetting& list, const std::string& value);

/// Moves the table `[workspaces.OLD]` to the new name, if there is one. Throws if that name has a table too.
void rename_workspace_settings(const Directories& directories, const std::string& old_name,
                               const std::string& new_name);

}  // namespace banyan
