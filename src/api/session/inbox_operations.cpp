#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_target.h"
#include "api/session/attention.h"
#include "api/session/inbox.h"
#include "api/typed.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/event.h"
#include "chat/prompt.h"
#include "session/sessions.h"
#include "turn/turn_log.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

struct InboxList {
  std::vector<InboxItem> items;
  std::vector<ActiveChat> chats;
};
BOOST_DESCRIBE_STRUCT(InboxList, (), (items, chats));

/// The launch directory narrows nothing, or a request from elsewhere would wait unseen.
InboxList chosen_inbox(Request& request) {
  const GlobalOptions& options = request.options();
  InboxList list{inbox_items(request)};
  list.chats = active_chats(request.services(), list.items);
  const auto leave_out = [&](const auto& is_elsewhere) {
    std::erase_if(list.items, is_elsewhere);
    std::erase_if(list.chats, is_elsewhere);
  };
  if (const auto session = request.named_session())
    leave_out([&](const auto& each) { return each.session != session->id(); });
  if (options.workspace.empty() && options.direction.empty()) return list;
  const Workspace workspace = request.workspace();
  leave_out([&](const auto& each) { return each.workspace_id != workspace.id; });
  if (options.direction.empty()) return list;
  const std::string id = direction_id_named(request, workspace, options.direction);
  leave_out([&](const auto& each) { return each.direction_id != id; });
  return list;
}

InboxList list_inbox(Request& request) {
  InboxList list = chosen_inbox(request);
  if (list.items.empty() &&
      std::ranges::all_of(list.chats, [](const ActiveChat& chat) { return chat.attention == Attention::working; }))
    request.notice("Nothing waits for you.");
  return list;
}

std::string inbox_list_text(const InboxList& list) {
  const bool both = !list.items.empty() && !list.chats.empty();
  return inbox_text(list.items) + (both ? "\n" : "") + active_chats_text(list.chats);
}

struct InboxReadArguments {
  BANYAN_OPTION(std::int64_t, seen, "Unless a turn has ended after this event") = INT64_MAX;
};
BOOST_DESCRIBE_STRUCT(InboxReadArguments, (), (seen));

TextOnly mark_inbox_read(Request& request, const InboxReadArguments& given) {
  for (const ActiveChat& chat : chosen_inbox(request).chats) {
    // This ends a turn that an earlier daemon left open.
    if (chat.attention == Attention::failed)
      request.services().sessions.open(chat.session, request.caller())->part<Chat>();
    mark_chat_read(request.services(), chat.session, given.seen);
  }
  return {};
}

struct NamedInboxItem {
  BANYAN_POSITIONAL(std::string, id, "As `banyan inbox` lists it");
};
BOOST_DESCRIBE_STRUCT(NamedInboxItem, (), (id));

struct InboxChoice : NamedInboxItem {
  BANYAN_OPTION(std::string, option, "One of the request's own options, as `banyan inbox` lists them");
};
BOOST_DESCRIBE_STRUCT(InboxChoice, (NamedInboxItem), (option));

struct InboxApproveArguments : InboxChoice {
  BANYAN_OPTION(bool, always,
                "Allow the like from now on, if the agent offers that. A host is allowed for the workspace");
  BANYAN_OPTION(bool, for_session, "Allow a host for the rest of the session");
  BANYAN_OPTION(bool, go_on, "After a plan or a set of proposals, let a chat that rests go on in the background");
};
BOOST_DESCRIBE_STRUCT(InboxApproveArguments, (InboxChoice), (always, for_session, go_on));

struct InboxRejectArguments : InboxChoice {
  BANYAN_OPTION(std::string, reason, "Tell the agent why, or what to do instead");
};
BOOST_DESCRIBE_STRUCT(InboxRejectArguments, (InboxChoice), (reason));

struct InboxAnswerArguments : NamedInboxItem {
  BANYAN_OPTIONAL_POSITIONAL(Strings, values, "FIELD=VALUE, once for each choice of a field that takes several");
};
BOOST_DESCRIBE_STRUCT(InboxAnswerArguments, (NamedInboxItem), (values));

struct InboxAnswer {
  std::string id;
  EventOutcome outcome{};
};
BOOST_DESCRIBE_STRUCT(InboxAnswer, (), (id, outcome));

bool option_allows(Request& request, const InboxChoice& given) {
  const auto options = inbox_item(request, given.id).options.value_or(std::vector<PermissionOption>());
  return named_option(options, given.option).allows();
}

InboxAnswer approve_inbox_item(Request& request, const InboxApproveArguments& given) {
  Decision decision = given.for_session ? Decision::allow_for_session : Decision::allow;
  if (given.always) decision = Decision::allow_always;
  if (!given.option.empty()) decision = option_allows(request, given) ? Decision::allow : Decision::reject;
  answer_inbox_item(request, given.id, {.decision = decision, .option = given.option, .go_on = given.go_on});
  return {given.id, decision == Decision::reject ? EventOutcome::rejected : EventOutcome::allowed};
}

InboxAnswer reject_inbox_item(Request& request, const InboxRejectArguments& given) {
  if (!given.option.empty() && option_allows(request, given)) {
    throw Error(ErrorKind::usage, fmt::format("the option {} allows the request", printable(given.option)),
                "Choose it with `banyan inbox approve`.");
  }
  const std::string reason(trim(given.reason));
  if (!reason.empty()) require_valid_prompt(reason);
  const InboxItem item = reason.empty() ? InboxItem() : inbox_item(request, given.id);
  answer_inbox_item(request, given.id, {.decision = Decision::reject, .option = given.option, .reason = reason});
  // Only a permission request can pass it on at once.
  if (item.session && item.kind != InboxKind::permission) {
    request.services().sessions.host().turns.add_note(
        *item.session, fmt::format("The user rejected \"{}\", and said: {}", item.title, reason));
  }
  return {given.id, EventOutcome::rejected};
}

InboxAnswer answer_inbox_question(Request& request, const InboxAnswerArguments& given) {
  if (inbox_item(request, given.id).kind != InboxKind::question) {
    throw Error(ErrorKind::usage, given.id + " is no question", "Use `banyan inbox approve` or `banyan inbox reject`.");
  }
  answer_inbox_item(request, given.id, {.decision = Decision::allow, .values = given.values});
  return {given.id, EventOutcome::allowed};
}

}  // namespace

Operations inbox_operations() {
  return {
      {.name = "inbox",
       .reach = Reach::machine,
       .summary = "List what waits for you and the chats that are working, unread or failed: everywhere, or under -w, "
                  "-d or -s",
       .handler = handler_of<list_inbox, inbox_list_text>},
      {.name = "inbox.read",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Mark finished and failed chats as read: all, or those under -w, -d or -s",
       .handler = handler_of<mark_inbox_read>},
      {.name = "inbox.approve",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Allow what an agent asks, or apply a change that was set aside",
       .handler = handler_of<approve_inbox_item>},
      {.name = "inbox.reject",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Refuse what an agent asks, or drop a change that was set aside",
       .handler = handler_of<reject_inbox_item>},
      {.name = "inbox.answer",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Answer an agent's question",
       .handler = handler_of<answer_inbox_question>},
  };
}

}  // namespace banyan
