#pragma once

#include <string>
#include <string_view>

namespace banyan {

/// Whether `code_of` knows the comments and strings of a file with this name.
bool has_known_syntax(std::string_view file_name);

/// The source with spaces in place of its comments and of what its strings hold, so that every name keeps its place.
/// Code within a string stays: what it interpolates, and Python's quoted types. A real parser for each language lost
/// to this table, since it must cope with files that are half edited; where it is in doubt, the text stays.
std::string code_of(std::string_view source, std::string_view file_name);

}  // namespace banyan
