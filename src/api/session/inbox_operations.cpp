#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction/direction_target.h"
#include "api/request.h"
#include "api/session/inbox.h"
#include "session/session.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

/// The launch directory narrows nothing, or a request from elsewhere would wait unseen.
std::vector<InboxItem> chosen_inbox_items(Request& request) {
  const GlobalOptions& options = request.options();
  auto items = inbox_items(request);
  if (const auto session = request.named_session()) {
    std::erase_if(items, [&](const InboxItem& item) { return item.session != session->id(); });
  }
  if (options.workspace.empty() && options.direction.empty()) return items;
  const Workspace workspace = request.workspace();
  std::erase_if(items, [&](const InboxItem& item) { return item.workspace_id != workspace.id; });
  if (options.direction.empty()) return items;
  const std::string id = direction_id_named(request, workspace, options.direction);
  std::erase_if(items, [&](const InboxItem& item) { return item.direction_id != id; });
  return items;
}

Reply list_inbox(Request& request) {
  const Reply listed = inbox_reply(chosen_inbox_items(request));
  if (listed.text.empty()) request.notice("Nothing waits for you.");
  return {listed.text, json::object{{"items", listed.data}}};
}

Reply decide_inbox_item(Request& request, Decision decision) {
  const std::string id = request.text("id");
  answer_inbox_item(request, id, decision);
  return {.data = {{"id", id}, {"outcome", decision == Decision::reject ? outcome::rejected : outcome::allowed}}};
}

Reply approve_inbox_item(Request& request) {
  return decide_inbox_item(request, request.flag("always") ? Decision::allow_always : Decision::allow);
}

Reply reject_inbox_item(Request& request) { return decide_inbox_item(request, Decision::reject); }

}  // namespace

Operations inbox_operations() {
  const Param id = positional("id", "As `banyan inbox` lists it");
  return {
      {.name = "inbox",
       .summary = "List what waits for your answer: everywhere, or under -w, -d or -s",
       .handler = list_inbox},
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
