#pragma once

#include "prompt/rules.h"

namespace banyan {

/// Marks what a built-in agent loads itself when it works in the primary project, and the copies of that.
void mark_own_rules(const PromptSources& sources, std::string_view agent, Rulebook& book);

}  // namespace banyan
