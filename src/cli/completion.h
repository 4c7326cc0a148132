#pragma once

#include <string>
#include <vector>

namespace banyan {

/// What the last of these words, which follow `banyan` on a command line, may become. None leaves it to file names.
std::vector<std::string> complete_word(std::vector<std::string> words);

}  // namespace banyan
