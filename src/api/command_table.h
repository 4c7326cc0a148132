#pragma once

#include "api/operation.h"

namespace banyan {

using CommandTable = std::vector<const Operation*>;

/// The client's and the daemon's, in the order in which help lists them.
CommandTable all_commands();

const Operation* command_named(const CommandTable& commands, std::string_view name);

/// Whether the word begins commands of two words.
bool is_group(const CommandTable& commands, const std::string& word);

/// Removes and returns the next argument that is no global option, unless it is some other option.
std::string take_word(std::vector<std::string>& arguments);

}  // namespace banyan
