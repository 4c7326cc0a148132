#pragma once

#include <string>
#include <vector>

namespace banyan {

/// "Did you mean X? " for the name that a slip of the fingers leads away from; empty if none is that near.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names);

}  // namespace banyan
