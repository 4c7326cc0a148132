#pragma once

#include <string>

namespace banyan {

/// One screen, by job, with the everyday commands first.
std::string_view command_overview();

/// What follows `banyan` in an example of the command with these words. Empty if it takes nothing worth showing.
std::string_view example_of(std::string_view words);

}  // namespace banyan
