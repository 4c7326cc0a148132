#pragma once

#include <set>

#include "prompt/rule_text.h"

// Which rules a session's model holds. They are stored, since its conversation outlives the daemon.
namespace banyan {

class SessionScope;

/// The rules and skills as they are for the session's agent.
Rulebook session_rulebook(const SessionScope& session, const std::stop_token& stop,
                          const std::vector<fs::path>& files = {});

/// The canonical paths of those that lie in a root.
std::vector<fs::path> files_in_roots(const SessionScope& session, const std::set<std::string>& paths);

GivenRules given_rules(const SessionScope& session);
void note_given_rules(const SessionScope& session, const GivenRules& given);

/// For an agent's new session: it holds what the session `forked_from` was given or, if that is empty, nothing.
void restart_given_rules(const SessionScope& session, const std::string& forked_from);

/// The conditional rules for a file that the model has not had yet, which then count as given.
std::string give_rules_for(const SessionScope& session, const fs::path& file, const std::stop_token& stop);

}  // namespace banyan
