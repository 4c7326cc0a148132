#pragma once

#include "api/request.h"

namespace banyan {

/// What a person looks at with `banyan tool` has not reached the model.
bool is_from_model(Request& request);

/// Adds a session's rules and skills, and the files that cannot be used, to what `session show` prints.
void show_rules(const Session& session, const std::stop_token& stop, std::string& text, json::object& data);

/// What an MCP client is told of the rules. Empty if there are none, or if a chat's prompts bring them.
std::string rules_instruction(const Session& session, const std::stop_token& stop);

/// Ends an agent's tool result with the conditional rules for the file that it touched, the first time that they apply.
void offer_rules_for(Request& request, const std::filesystem::path& file);

}  // namespace banyan
