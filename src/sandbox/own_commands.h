#pragma once

#include "os/process.h"

namespace banyan {

/// Such as "commit"; empty if it is no call of git.
std::string_view git_command_of(const Command& command);

/// Whether one of Banyan's own commands needs a gate: git when it runs the user's hooks or filters, or may fetch what a
/// partial clone lacks. All others start sooner without one.
bool may_use_network(const Command& command);

}  // namespace banyan
