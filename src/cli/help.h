#pragma once

#include <string>
#include <vector>

#include "api/operation.h"

namespace banyan {

/// As in "-m, --message MESSAGE".
std::string param_form(const Param& param);

/// As in "banyan project add [options] DIR".
/// As in "direction new".
std::string words_of(const Operation& command);
std::string usage_line(const Operation& command);

std::string command_help(const Operation& command);

/// The commands of one group, or all of them if `group` is empty.
std::string group_help(const std::vector<const Operation*>& commands, const std::string& group);

}  // namespace banyan
