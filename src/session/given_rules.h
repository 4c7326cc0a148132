#pragma once

#include "prompt/rule_text.h"

// Which rules a session's model holds. They are stored, since its conversation outlives the daemon.
namespace banyan {

class Session;
class Transcript;

/// The rules and skills as they are for the session's agent.
Rulebook session_rulebook(const Session& session, const std::stop_token& stop);

GivenRules given_rules(const Session& session);
void note_given_rules(const Session& session, const GivenRules& given);

/// For an agent's new session: it holds what the session `forked_from` was given or, if that is empty, nothing.
void restart_given_rules(const Session& session, const std::string& forked_from);

/// The conditional rules for a file that the model has not had yet, which then count as given.
std::string give_rules_for(const Session& session, const fs::path& file, const std::stop_token& stop);

/// The files that the agent's tool calls named in the turn before the running one.
std::vector<fs::path> files_touched_last_turn(const Session& session, const Transcript& transcript);

}  // namespace banyan
