#pragma once

#include "prompt/sources.h"

// The rule files that a project names in an agent's settings. Settings that cannot be read name none.
namespace banyan {

/// `context.fileName` of "gemini" or "qwen" at the top of a root, which replaces the agent's usual names.
std::vector<std::string> context_file_names(const PromptSources& sources, const Root& root, std::string_view agent);

/// The same from the user's own settings.
std::vector<std::string> users_context_file_names(const Caller& caller, std::string_view agent);

/// The files that `instructions` of the root's `opencode.json` names or matches, relative to the root.
std::vector<std::string> opencode_instructions(const PromptSources& sources, const Root& root);

}  // namespace banyan
