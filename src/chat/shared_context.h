#pragma once

#include <string>

namespace banyan {

class EvidenceReader;
class SessionScope;

/// Against the session's own copy of each project.
EvidenceReader evidence_reader(const SessionScope& session);

/// What a session is told as it starts: its task, and bounded indexes of the knowledge, specs and guidelines in its
/// scope, each in a tag of its own. Empty if there is nothing.
std::string shared_context(const SessionScope& session);

}  // namespace banyan
