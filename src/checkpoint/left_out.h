#pragma once

#include "checkpoint/survey.h"

// What a capture could not hold.
namespace banyan {

/// With a folder in place of many of its files, since each costs a sandbox a mount.
std::vector<fs::path> left_out_paths(const SurveyedDirectory& top, const fs::path& path, std::size_t depth = 0);

/// A sentence for each reason. `prefix` goes before each path.
std::vector<std::string> left_out_notices(const SurveyedDirectory& top, const std::string& prefix,
                                          const CaptureLimits& limits);

}  // namespace banyan
