#pragma once

#include <array>
#include <string_view>

namespace banyan {

/// Where a root has this folder, Banyan's binary stands in for these programs (deps/installer_stand_in.h).
inline constexpr const char* links_folder_name = ".banyan-links";
inline constexpr auto node_installers = std::to_array<std::string_view>({"npm", "pnpm", "yarn"});

}  // namespace banyan
