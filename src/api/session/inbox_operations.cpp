#include "api/direction/direction_target.h"
#include "api/session/inbox.h"
#include "api/typed.h"
#include "chat/event.h"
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

struct InboxList {
  std::vector<InboxItem> items;
};
BOOST_DESCRIBE_STRUCT(InboxList, (), (items));

InboxList list_inbox(Request& request) {
  InboxList list{chosen_inbox_items(request)};
  if (list.items.empty()) request.notice("Nothing waits for you.");
  return list;
}

std::string inbox_list_text(const InboxList& list) { return inbox_text(list.items); }

struct NamedInboxItem {
  BANYAN_POSITIONAL(std::string, id, "As `banyan inbox` lists it");
};
BOOST_DESCRIBE_STRUCT(NamedInboxItem, (), (id));

struct InboxApproveArguments : NamedInboxItem {
  BANYAN_OPTION(bool, always,
                "Allow the like from now on, if the agent offers that. A host is allowed for the workspace");
  BANYAN_OPTION(bool, for_session, "Allow a host for the rest of the session");
};
BOOST_DESCRIBE_STRUCT(InboxApproveArguments, (NamedInboxItem), (always, for_session));

struct InboxAnswer {
  std::string id;
  EventOutcome outcome{};
};
BOOST_DESCRIBE_STRUCT(InboxAnswer, (), (id, outcome));

InboxAnswer approve_inbox_item(Request& request, const InboxApproveArguments& given) {
  const Decision lesser = given.for_session ? Decision::allow_for_session : Decision::allow;
  answer_inbox_item(request, given.id, given.always ? Decision::allow_always : lesser);
  return {given.id, EventOutcome::allowed};
}

InboxAnswer reject_inbox_item(Request& request, const NamedInboxItem& given) {
  answer_inbox_item(request, given.id, Decision::reject);
  return {given.id, EventOutcome::rejected};
}

}  // namespace

Operations inbox_operations() {
  return {
      {.name = "inbox",
       .summary = "List what waits for your answer: everywhere, or under -w, -d or -s",
       .handler = handler_of<list_inbox, inbox_list_text>},
      {.name = "inbox.approve",
       .effect = Effect::records,
       .summary = "Allow what an agent asks, or apply a change that was set aside",
       .handler = handler_of<approve_inbox_item>},
      {.name = "inbox.reject",
       .effect = Effect::records,
       .summary = "Refuse what an agent asks, or drop a change that was set aside",
       .handler = handler_of<reject_inbox_item>},
  };
}

}  // namespace banyan
