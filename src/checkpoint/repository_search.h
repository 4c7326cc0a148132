#pragma once

#include "checkpoint/checkpoints.h"

namespace banyan {

/// The repositories that a session can change: the source's own, those at these places, and those around its projects.
std::vector<CapturedRepository> find_repositories(const CaptureSource& source, std::vector<fs::path> places);

/// Their git directories, without a worktree's or a submodule's that lies in another of them.
std::vector<fs::path> outermost_git_directories(const std::vector<CapturedRepository>& repositories);

}  // namespace banyan
