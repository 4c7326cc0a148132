#pragma once

#include <span>

namespace banyan {

/// The steps that build the schema. The store's format version is the number of steps applied,
/// so a released step never changes: a change is a new step at the end.
std::span<const char* const> migrations();

}  // namespace banyan
