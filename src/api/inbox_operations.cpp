// Whatever waits for the user, in all sessions. So far that is permission requests.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/request.h"
#include "base/error.h"
#include "base/text.h"
#include "session/chat.h"
#include "session/sessions.h"

namespace banyan {
namespace {

std::string inbox_entry(const Session& session, const Event& waiting) {
  const ToolCall& call = waiting.tool;
  std::string text = fmt::format("{}  {}  session {}, {}\n", waiting.request,
                                 call.title.empty() ? call.kind : call.title, session.id(), time_ago(waiting.time));
  for (const auto& diff : call.diffs) text += fmt::format("    edits {}\n", diff.path);
  if (call.diffs.empty() && call.input != call.title) {
    for (const auto line : split(call.input, '\n')) text += fmt::format("    {}\n", line);
  }
  return printable(text);
}

Reply list_inbox(Request& request) {
  std::string text;
  json::array items;
  for (const auto& session : request.services().sessions.in_memory()) {
    const auto chat = session->existing_part<Chat>();
    for (const Event& waiting : chat ? chat->permissions().waiting() : std::vector<Event>()) {
      text += inbox_entry(*session, waiting);
      items.push_back(json::object{{"id", waiting.request},
                                   {"kind", "permission"},
                                   {"session", session->id()},
                                   {"title", waiting.tool.title},
                                   {"since", iso_time(waiting.time)},
                                   {"tool", to_json(waiting).at("tool")}});
    }
  }
  if (items.empty()) request.notice("Nothing waits for you.");
  return {text, json::object{{"items", items}}};
}

Reply answer_inbox_item(Request& request, Decision decision) {
  const std::string id = request.text("id");
  for (const auto& session : request.services().sessions.in_memory()) {
    const auto chat = session->existing_part<Chat>();
    if (chat && chat->permissions().answer(id, decision)) {
      return {.data = {{"id", id}, {"outcome", decision == Decision::reject ? outcome::rejected : outcome::allowed}}};
    }
  }
  throw Error(ErrorKind::not_found, fmt::format("nothing waits under the id {}", printable(id)),
              "It may have been answered or withdrawn. `banyan inbox` lists what waits.");
}

Reply approve_inbox_item(Request& request) {
  return answer_inbox_item(request, request.flag("always") ? Decision::allow_always : Decision::allow);
}

Reply reject_inbox_item(Request& request) { return answer_inbox_item(request, Decision::reject); }

}  // namespace

Operations inbox_operations() {
  const Param id = positional("id", "As `banyan inbox` lists it");
  return {
      {.name = "inbox", .summary = "List what waits for your answer", .handler = list_inbox},
      {.name = "inbox.approve",
       .effect = Effect::records,
       .summary = "Allow what an agent asks",
       .params = {id,
                  {.name = "always",
                   .help = "Allow the like from now on, if the agent offers that",
                   .type = ParamType::flag}},
       .handler = approve_inbox_item},
      {.name = "inbox.reject",
       .effect = Effect::records,
       .summary = "Refuse what an agent asks",
       .params = {id},
       .handler = reject_inbox_item},
  };
}

}  // namespace banyan
