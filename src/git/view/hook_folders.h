#pragma once

#include <set>

#include "git/view/exchange.h"
#include "git/view/views.h"

// What the user's git runs or reads outside its git directory, wherever the settings put it.
namespace banyan {

inline constexpr std::size_t most_hook_files = 1000;

/// Adds the hooks and included settings of these work trees, and has the exchange mirror the folders that it copies.
void add_controls(const ViewLayout& layout, ViewMemory& memory, const std::vector<ViewedWorkTree>& trees,
                  const std::vector<fs::path>& user_configs, const fs::path& home, ViewMounts& mounts);

/// Where the view has its own copy of a folder of hooks.
fs::path hook_folder_copy(const ViewLayout& layout, const fs::path& folder);

/// The files beneath a folder that the work tree's index has, by their paths from that folder.
std::set<std::string> tracked_in(const ViewLayout& layout, const ViewedWorkTree& tree, const fs::path& folder);

}  // namespace banyan
