#pragma once

#include "chat/transcript.h"
#include "network/networks.h"

namespace banyan {

/// The kind of the call in a `permission_request` that is a question about a host.
inline constexpr const char* host_call_kind = "network";

std::vector<PermissionOption> host_options(const HostQuestion& question);

/// Puts a turn's questions about hosts into its transcript as permission requests, which no approval level answers.
/// A refusal becomes a notice, and a note for the agent's next prompt.
Audience chat_audience(const SessionScope& session, Transcript& transcript, bool attended);

}  // namespace banyan
