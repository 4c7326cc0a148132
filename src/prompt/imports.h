#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace banyan {

/// What may be the paths of a rule's imports, in order: the words after an `@`, outside code and HTML comments.
std::vector<std::string> imported_paths(std::string_view markdown);

}  // namespace banyan
