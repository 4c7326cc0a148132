// What an agent, or its MCP server, asks about its own session.
#include "api/areas.h"
#include "api/common_params.h"
#include "api/request.h"
#include "api/session/rules_view.h"
#include "api/session/session_view.h"
#include "api/team/member_tools.h"
#include "api/tools/tool_paths.h"
#include "api/turn_guard.h"
#include "base/scope_exit.h"
#include "chat/chat_record.h"
#include "chat/shared_context.h"
#include "governance/proposal_briefing.h"
#include "session/briefing.h"
#include "session/in_direction.h"
#include "session/tool_listing.h"
#include "turn/tool_turns.h"

namespace banyan {
namespace {

Reply list_roots(Request& request) {
  const auto session = request.session();
  const auto states = root_states(*session);
  json::array roots;
  for (const RootState& state : states) {
    json::object root = json_of(shown_root(session->scope(), *state.root)).as_object();
    root["version_control"] = state.version_control;
    root["commit"] = text_or_null(state.commit);
    roots.push_back(std::move(root));
  }
  json::object data{{"roots", std::move(roots)}};
  data["boundary"] = text_or_null(session->scope().boundary);
  return {describe_roots(session->scope(), states) + describe_direction(*session), std::move(data)};
}

Reply open_mcp_session(Request& request) {
  const auto session = request.saved_session("mcp");
  apply_no_checkpoints(request, *session);
  if (!request.bound()) {
    const auto turns = session->part<ToolTurns>();
    turns->connect();
    request.client().hold(std::make_shared<ScopeExit>([session, turns] { turns->disconnect(); }));
  }
  if (request.flag("owns_session")) {
    request.notice(scope_summary(session->record()));
    request.client().hold(std::make_shared<ScopeExit>([session] { session->stop(); }));
  }
  // Commits are left to the `roots` tool: they go out of date, and asking git would slow the start.
  std::vector<RootState> states;
  for (const Root& root : session->scope().roots) states.push_back({&root});
  std::string instructions = describe_roots(session->scope(), states) + describe_direction(*session) +
                             rules_instruction(*session, request.stop());
  // A chat's agent has these in its first prompt.
  if (!is_chat(session->record()))
    instructions += splitting_instruction(boundary_of(request)) + shared_context(*session);
  return {std::move(instructions), json::object{{"session", session->id()}}};
}

Reply open_tool_session(Request& request) {
  const auto session = request.saved_session();
  apply_no_checkpoints(request, *session);
  return {"", json::object{{"session", session->id()}}};
}

Reply note_tools_listed(Request& request) {
  const auto session = request.named_session();
  if (!session) return {};
  session->part<ToolListing>()->note_listed();
  return {.data = {{"unlisted", to_array(unlisted_tools(request, *session))}}};
}

}  // namespace

Operations tool_session_operations() {
  return {
      {.name = "roots",
       .door = Door::tool,
       .summary = "List the roots in scope: name, path, access, version control, commit.",
       .handler = list_roots},
      {.name = "mcp.open",
       .door = Door::session,
       .effect = Effect::records,
       .params = {add_dir_param(), no_sandbox_param(), no_checkpoints_param(), {"owns_session", "", ParamType::flag}},
       .handler = open_mcp_session},
      {.name = "tool.open",
       .door = Door::internal,
       .effect = Effect::records,
       .params = {add_dir_param(), no_sandbox_param(), no_checkpoints_param()},
       .handler = open_tool_session},
      {.name = "mcp.listed", .door = Door::session, .effect = Effect::records, .handler = note_tools_listed},
  };
}

}  // namespace banyan
