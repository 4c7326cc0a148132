#pragma once

#include "api/request.h"
#include "chat/permissions.h"

namespace banyan {

struct ChatApproval {
  BANYAN_OPTION(std::optional<Approval>, approve, "What the agent may do without asking");
};
BOOST_DESCRIBE_STRUCT(ChatApproval, (), (approve));

/// The one in the argument `agent`, the session's own, the one in the settings, the one used last, or the first that is
/// installed.
std::optional<AgentProfile> choose_agent(Request& request, const SessionScope& session);
std::optional<AgentProfile> choose_agent(const std::string& asked, const SessionScope& session, const Caller& caller);

/// The chats, the last prompted first, of `like`'s workspace and direction or, without a workspace, of its
/// primary project. Never a member or a mediator.
std::vector<SessionRecord> chats_like(const Services& services, const SessionRecord& like);
std::optional<std::string> latest_chat(const Services& services, const SessionRecord& like);

/// The one asked for, that of an orchestrator's last prompt, or the one in the settings.
/// A fork that is `to_orchestrate` in its original's place counts as that one.
Approval chosen_approval(const SessionScope& session, std::optional<Approval> asked = {}, bool to_orchestrate = false);

/// For the user, before the agent starts.
std::vector<std::string> launch_warnings(const AgentProfile& agent, const SessionScope& session, Approval approval);

PermissionPolicy permission_policy(Approval approval, bool attended);

}  // namespace banyan
