#pragma once

#include <set>

#include "git/view/exchange.h"

// What the user's git runs or reads outside its git directory, wherever the settings put it.
namespace banyan {

inline constexpr std::size_t most_hook_files = 1000;

/// All that a config file and those that it includes say, whatever the conditions.
struct IncludedSettings {
  std::vector<fs::path> hook_paths;  // a relative one counts from the top of a work tree
  std::vector<fs::path> files;       // the included ones, which need not exist

  void add(const fs::path& file, const fs::path& home, int depth = 0);
};

/// Where the view has its own copy of a folder of hooks.
fs::path hook_folder_copy(const ViewLayout& layout, const fs::path& folder);

/// The files beneath a folder that the work tree's index has, by their paths from that folder.
std::set<std::string> tracked_in(const ViewLayout& layout, const ViewedWorkTree& tree, const fs::path& folder);

}  // namespace banyan
