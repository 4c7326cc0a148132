#include "agent/acp_messages.h"
#include "api/request.h"
#include "api/session/chat_choices.h"
#include "api/session/editor_session.h"
#include "api/session/session_view.h"
#include "api/typed.h"
#include "base/mapped.h"
#include "chat/editor_servers.h"

namespace banyan {
namespace {

EditorScope editor_scope(Request& request) {
  return {mapped(request.scope().roots,
                 [](const Root& root) { return EditorRoot{root.name, root.path, root.mainline_path}; })};
}

EditorChats editor_chats(Request& request) {
  EditorChats found;
  for (const SessionRecord& record : chats_like(request.services(), request.session()->record())) {
    const ChatSummary summary = chat_summary(request.services(), record);
    found.chats.push_back({record.id, summary.title.value_or(""), json_view(summary.used_at)});
  }
  return found;
}

struct EditorServerArguments {
  BANYAN_OPTION(Strings, servers, "Each as the JSON that ACP has for it");
};
BOOST_DESCRIBE_STRUCT(EditorServerArguments, (), (servers));

TextOnly set_editor_servers(Request& request, const EditorServerArguments& given) {
  const auto session = request.required_session();
  request.client().hold(session);
  session->part<EditorServers>()->set(
      mapped(given.servers, [](const std::string& server) { return server_in(parse_json(server)); }));
  return {};
}

}  // namespace

Operations editor_operations() {
  return {
      {.name = "editor.scope",
       .door = Door::internal,
       .summary = "List the roots of the session, or of one that would begin here",
       .handler = handler_of<editor_scope>},
      {.name = "editor.chats",
       .door = Door::internal,
       .summary = "List the chats that can be continued here, the last used first",
       .handler = handler_of<editor_chats>},
      {.name = "editor.servers",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Give the chat's agent these MCP servers, in its sandbox",
       .handler = handler_of<set_editor_servers>},
  };
}

}  // namespace banyan
