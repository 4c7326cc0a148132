#pragma once

#include "git/changes.h"
#include "repository/repositories.h"

// What git says of a repository, for a model. Git itself has seen the hidden files, so that it judges the rest rightly.
namespace banyan {

RepositoryStatus without_hidden(RepositoryStatus status, const ScopedRepository& repository, const Boundary& boundary);

/// For a patch that was made with `patch_options`, and the message before it.
std::string without_hidden(std::string patch, const ScopedRepository& repository, const Boundary& boundary);

}  // namespace banyan
