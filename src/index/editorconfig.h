#pragma once

#include "scope/location.h"

namespace banyan {

/// The encoding for `write` and `edit`: the file's `working-tree-encoding`, or else the `charset` of `.editorconfig`.
/// That one is advice, which many files do not follow, so it counts only where the file's own bytes show no encoding.
std::string encoding_to_write(const Boundary& boundary, const Location& file);

}  // namespace banyan
