#pragma once

#include <string>

namespace banyan {

/// An opaque id that is short enough to type: the prefix, a dash and ten random characters.
std::string new_id(char prefix);

}  // namespace banyan
