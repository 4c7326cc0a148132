// What an agent, or its MCP server, asks about its own session.
#include "api/session/rules_view.h"
#include "api/session/session_view.h"
#include "api/tools/tool_paths.h"
#include "api/tools/tool_session.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/scope_exit.h"
#include "chat/chat_record.h"
#include "chat/shared_context.h"
#include "deps/graph.h"
#include "governance/proposal_briefing.h"
#include "session/briefing.h"
#include "session/in_direction.h"
#include "session/tool_listing.h"
#include "turn/tool_turns.h"

namespace banyan {
namespace {

struct VersionedRoot : ShownRoot {
  std::string version_control;
  std::optional<std::string> commit;
};
BOOST_DESCRIBE_STRUCT(VersionedRoot, (ShownRoot), (version_control, commit));

struct RootList {
  std::vector<VersionedRoot> roots;
  std::optional<fs::path> boundary;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(RootList, (), (roots, boundary));

RootList list_roots(Request& request) {
  const auto session = request.session();
  const Scope& scope = session->scope();
  const auto states = root_states(*session);
  RootList list{.boundary = unless_empty(scope.boundary),
                .text = describe_roots(scope, states) + describe_direction(*session)};
  for (const auto& [root, version_control, commit] : states) {
    list.roots.push_back({shown_root(scope, *root), version_control, unless_empty(commit)});
  }
  return list;
}

struct McpOpenArguments : ToolSessionArguments {
  BANYAN_OPTION(bool, owns_session, "");
};
BOOST_DESCRIBE_STRUCT(McpOpenArguments, (ToolSessionArguments), (owns_session));

OpenedToolSession open_mcp_session(Request& request, const McpOpenArguments& given) {
  const auto session = request.saved_session(SessionKind::mcp);
  apply_no_checkpoints(request, *session);
  if (!request.bound()) {
    const auto turns = session->part<ToolTurns>();
    turns->connect();
    request.client().hold(std::make_shared<ScopeExit>([session, turns] { turns->disconnect(); }));
  }
  if (given.owns_session) {
    request.notice(scope_summary(session->record()));
    request.client().hold(std::make_shared<ScopeExit>([session] { session->stop(); }));
  }
  // A chat's agent has all the rest in its first prompt, which it may one day sum up.
  if (request.bound() && is_chat(*session)) {
    return {session->id(), "This session may have several roots. The tool `roots` lists them.\n"};
  }
  // Commits are left to the `roots` tool: they go out of date, and asking git would slow the start.
  std::vector<RootState> states;
  for (const Root& root : session->scope().roots) states.push_back({&root});
  std::string instructions = describe_roots(session->scope(), states) + describe_direction(*session) +
                             describe_dependencies(session->for_agent().boundary()) +
                             rules_instruction(*session, request.stop());
  instructions += tool_advice;
  // A chat's agent has these in its first prompt.
  if (!is_chat(*session))
    instructions += splitting_instruction(session->for_agent().boundary()) + shared_context(*session);
  return {session->id(), std::move(instructions)};
}

OpenedToolSession open_tool_session(Request& request, const ToolSessionArguments&) {
  const auto session = request.saved_session();
  apply_no_checkpoints(request, *session);
  return {session->id()};
}

std::optional<UnlistedTools> note_tools_listed(Request& request) {
  const auto session = request.named_session();
  if (!session) return {};
  session->part<ToolListing>()->note_listed();
  return UnlistedTools{unlisted_tools(request, *session)};
}

}  // namespace

Operations tool_session_operations() {
  return {
      {.name = "roots",
       .door = Door::tool,
       .summary = "List the roots in scope: name, path, access, version control, commit.",
       .handler = handler_of<list_roots, &RootList::text>},
      {.name = "mcp.open",
       .door = Door::session,
       .effect = Effect::records,
       .handler = handler_of<open_mcp_session, &OpenedToolSession::instructions>},
      {.name = "tool.open",
       .door = Door::internal,
       .effect = Effect::records,
       .handler = handler_of<open_tool_session>},
      {.name = "mcp.listed",
       .door = Door::session,
       .effect = Effect::records,
       .handler = handler_of<note_tools_listed>},
  };
}

}  // namespace banyan
