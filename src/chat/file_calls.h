#pragma once

#include "agent/acp_types.h"

namespace banyan {

/// Whether a call only reads or edits files, so that `--approve edits` grants it. An edit of an agent's settings does
/// not count, since it could make the agent stop asking. `file_tools` are those of Banyan's tools that run no program.
bool only_touches_files(const ToolCall& call, const std::vector<std::string>& file_tools);

}  // namespace banyan
