#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/files.h"

namespace banyan {

/// `present` with the changes that lead from `from` to `to`. Nothing if they touch the same lines or a side is binary.
/// The program `git` runs in no repository and reads no settings, so it needs no sandbox.
std::optional<std::string> merge_lines(const fs::path& git, std::string_view present, std::string_view from,
                                       std::string_view to);

}  // namespace banyan
