#include <fmt/format.h>

#include <algorithm>

#include "api/knowledge/task_start.h"
#include "api/list_paging.h"
#include "api/session/attention.h"
#include "api/session/inbox.h"
#include "api/session/rules_view.h"
#include "api/session/session_view.h"
#include "api/typed.h"
#include "base/text.h"
#include "chat/chat_search.h"
#include "chat/fork.h"
#include "direction/directions.h"
#include "sandbox/grant_command.h"
#include "sandbox/withheld_variables.h"
#include "session/briefing.h"
#include "session/drift.h"
#include "session/sessions.h"
#include "team/team.h"

namespace banyan {
namespace {

struct NamedSession {
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, id, "The session, if not the one of -s");
};
BOOST_DESCRIBE_STRUCT(NamedSession, (), (id));

/// Stale or not.
std::shared_ptr<Session> chosen_session(Request& request, const NamedSession& given) {
  const std::string id = given.id.value_or(request.options().session);
  if (id.empty()) {
    throw Error(ErrorKind::usage, "which session?", "Give its id, alone or with -s; `banyan session list` shows them.");
  }
  return request.services().sessions.open(id, request.caller());
}

SessionSnapshot announce_session(Request& request, const SessionScope& session) {
  request.notice(scope_summary(session.record()));
  return {session.record()};
}

std::string new_session_text(const SessionSnapshot& session) { return session.id + '\n'; }

struct SessionNewArguments : TaskArgument, ScopeArguments {};
BOOST_DESCRIBE_STRUCT(SessionNewArguments, (TaskArgument, ScopeArguments), ());

SessionSnapshot new_session(Request& request, const SessionNewArguments&) {
  if (!request.options().session.empty()) {
    throw Error(ErrorKind::usage, "a new session takes no -s", "To start from another, use `banyan session fork`.");
  }
  const auto task = task_for_session(request, *request.session(SessionKind::new_));
  const auto session = request.saved_session(SessionKind::new_);
  start_task(request, task, session->id());
  return announce_session(request, *session);
}

BOOST_DEFINE_ENUM_CLASS(SessionActivity, running, idle, stale);

struct ListedSession : SessionSnapshot, ChatSummary {
  SessionActivity state = SessionActivity::idle;
  Attention attention = Attention::idle;
};
BOOST_DESCRIBE_STRUCT(ListedSession, (SessionSnapshot, ChatSummary), (state, attention));

struct SessionListArguments {
  ListPaging page;
  BANYAN_OPTION(bool, running, "Only those in which something runs");
  BANYAN_OPTION(std::string, search, "Only chats with these words in their title, prompts and answers");
  BANYAN_OPTION(Strings, id, "Only this one, by its whole id");
  BANYAN_OPTION(std::string, removed, "Only those of this removed direction, by its id");
};
BOOST_DESCRIBE_STRUCT(SessionListArguments, (), (page, running, search, id, removed));

struct SessionList {
  std::vector<ListedSession> sessions;
  std::size_t total = 0;
};
BOOST_DESCRIBE_STRUCT(SessionList, (), (sessions, total));

SessionFilter session_filter(Request& request, const SessionListArguments& given, const Strings& running) {
  SessionFilter filter;
  if (!request.options().workspace.empty()) filter.workspace_id = request.workspace().id;
  const std::string& direction = request.options().direction;
  if (!given.removed.empty()) {
    filter.direction_id = given.removed;
  } else if (!direction.empty()) {
    filter.direction_name = direction == mainline_name ? "" : direction;
    for (const Direction& open :
         Directions(request.services().database).of_workspace(filter.workspace_id.value_or(""))) {
      if (open.name == direction) filter.direction_id = open.id;
    }
  }
  if (!given.id.empty()) filter.ids = given.id;
  const auto keep_only = [&](Strings kept) {
    if (filter.ids)
      std::erase_if(kept, [&](const std::string& id) { return std::ranges::count(*filter.ids, id) == 0; });
    filter.ids = std::move(kept);
  };
  if (given.running) keep_only(running);
  if (!trim(given.search).empty()) keep_only(search_chats(request.services().database, given.search));
  return filter;
}

/// The same for sessions that go stale together.
std::string footing_of(const SessionRecord& record) {
  Strings parts{record.workspace_id, record.direction_id, record.scope.boundary};
  for (const Root& root : record.scope.roots)
    parts.insert(parts.end(), {root.path, root.mainline_path, root.project_id, std::string(word_of(root.kind))});
  return join(parts, "\n");
}

SessionList list_sessions(Request& request, const SessionListArguments& given) {
  const Services& services = request.services();
  const auto running = services.sessions.at_work();
  const SessionFilter filter = session_filter(request, given, running);
  SessionList list{.total = services.sessions.count(filter)};
  const ListPaging::Part part = given.page.part_of(list.total, request);
  std::map<std::string, Attention> attention;
  for (const ActiveChat& chat : active_chats(services, inbox_items(request))) attention[chat.session] = chat.attention;
  std::map<std::string, bool> stale;
  for (const std::string& id :
       services.sessions.ids(filter, static_cast<std::int64_t>(part.count), given.page.offset)) {
    const auto record = stored_session(services.database, id);
    if (!record) continue;
    const auto [known, is_new] = stale.try_emplace(footing_of(*record));
    if (is_new) known->second = staleness(*record, services.database).has_value();
    auto state = std::ranges::count(running, id) > 0 ? SessionActivity::running : SessionActivity::idle;
    if (known->second) state = SessionActivity::stale;
    list.sessions.push_back({SessionSnapshot{*record}, chat_summary(services, *record), state, attention[id]});
  }
  if (list.total == 0) request.notice(filter.ids ? "No such sessions." : "No sessions yet.");
  return list;
}

std::string session_list_text(const SessionList& list) {
  std::vector<Strings> rows;
  for (const ListedSession& listed : list.sessions) {
    const SessionRecord& record = listed;
    rows.push_back({record.id, std::string(word_of(record.kind)), std::string(word_of(listed.state)),
                    time_ago(listed.used_at.time), listed.workspace().value_or(record.scope.active().path.string())});
    if (!record.direction_id.empty()) rows.back().back() += ", direction " + record.direction_name;
    if (listed.title) rows.back().push_back(printable(utf8_prefix(*listed.title, 60)));
  }
  return table(rows);
}

struct ShownSession : SessionSnapshot, ChatSummary {
  Spread<SessionRules> guides;
  Strings differences;  // of the workspace today from the session's scope
  std::optional<CauseAndRemedy> stale;
  Strings withheld;  // the names of the variables that its commands do not get
  std::string grant_reach;
};
BOOST_DESCRIBE_STRUCT(ShownSession, (SessionSnapshot, ChatSummary), (guides, differences, stale, withheld));

ShownSession show_session(Request& request, const NamedSession& given) {
  const auto session = chosen_session(request, given);
  const SessionRecord& record = session->record();
  ShownSession shown{SessionSnapshot{record}, chat_summary(request.services(), record)};
  if (const auto cause = staleness(record, request.services().database)) {
    // No rules are read, since its paths may hold something else by now.
    shown.stale = CauseAndRemedy{cause->what(), cause->hint()};
  } else {
    shown.guides.emplace(session_rules(*session, request.stop()));
    const SandboxPolicy policy = session->sandbox_policy();
    shown.withheld = withheld_variables(policy);
    shown.grant_reach = grant_reach_option(policy.settings);
  }
  shown.differences = workspace_differences(record, request.services().workspaces, request.caller());
  return shown;
}

std::string shown_session_text(const ShownSession& shown) {
  const SessionRecord& record = shown;
  std::string text = scope_summary(record);
  text += fmt::format("Created {}{}.\n", time_ago(record.created_at),
                      record.forked_from.empty() ? "" : ", as a fork of " + record.forked_from);
  if (!shown.withheld.empty()) {
    text += fmt::format("Withheld from its commands: {}. `banyan grant variable NAME {}` lets one through.\n",
                        printable(join(shown.withheld, ", ")), shown.grant_reach);
  }
  if (shown.guides) text += session_rules_text(*shown.guides);
  if (!shown.differences.empty())
    text += fmt::format("\nThe workspace now differs:\n  {}\n", join(shown.differences, "\n  "));
  if (shown.stale) text += fmt::format("\nThe {}.\n{}\n", shown.stale->cause, shown.stale->remedy);
  return text;
}

struct SessionForkArguments : NamedSession, ScopeArguments {};
BOOST_DESCRIBE_STRUCT(SessionForkArguments, (NamedSession, ScopeArguments), ());

SessionSnapshot fork_session(Request& request, const SessionForkArguments& given) {
  Services& services = request.services();
  const auto original = chosen_session(request, given);
  const ScopeChoice choice{request.options().workspace, request.options().direction, given.add_dir, given.no_sandbox};
  const auto fork = services.sessions.draft(
      plan_fork(services.database, original->record(), choice, request.caller(), request.notifier()), request.caller());
  save_fork(services.sessions, *original, fork);
  return announce_session(request, *fork);
}

struct SessionRenameArguments {
  BANYAN_POSITIONAL(std::string, title,
                    "The new title of the chat that -s names; empty for the start of its first prompt");
};
BOOST_DESCRIBE_STRUCT(SessionRenameArguments, (), (title));

struct RenamedSession {
  std::string id;
  std::string title;
};
BOOST_DESCRIBE_STRUCT(RenamedSession, (), (id, title));

RenamedSession rename_session(Request& request, const SessionRenameArguments& given) {
  const auto session = request.required_session();
  ChatDetails details(request.services().database, session->id());
  details.rename(given.title);
  return {session->id(), details.title()};
}

struct EndedSession {
  std::string id;
};
BOOST_DESCRIBE_STRUCT(EndedSession, (), (id));

std::string stopped_session_text(const EndedSession& ended) { return fmt::format("Stopped {}.\n", ended.id); }
std::string deleted_session_text(const EndedSession& ended) { return fmt::format("Deleted {}.\n", ended.id); }

EndedSession stop_session(Request& request, const NamedSession& given) {
  const auto session = chosen_session(request, given);
  request.services().teams.stop_session(*session);
  const bool was_busy = session->busy();
  session->stop();
  if (was_busy) mark_chat_read(request.services(), session->id());
  return {session->id()};
}

EndedSession delete_session(Request& request, const NamedSession& given) {
  const auto session = chosen_session(request, given);
  const auto members = request.services().teams.store().members_of(session->id());
  if (const auto working = std::ranges::count(members, MemberState::working, &Member::state); working > 0) {
    request.confirm(fmt::format("Session {} has {} at work. Stop its team and delete it?", session->id(),
                                counted(static_cast<std::size_t>(working), "member")));
  } else if (session->busy()) {
    request.confirm(fmt::format("Session {} is running. Stop and delete it?", session->id()));
  }
  request.services().teams.stop_session(*session);
  request.services().sessions.remove(*session);
  return {session->id()};
}

}  // namespace

Operations session_operations() {
  return {
      {.name = "session.new",
       .effect = Effect::records,
       .summary = "Freeze a scope for later commands, and print the session's id",
       .handler = handler_of<new_session, new_session_text>},
      {.name = "session.list",
       .summary = "List the sessions, or those of -w and -d, the last used first",
       .handler = handler_of<list_sessions, session_list_text>},
      {.name = "session.show",
       .reach = Reach::machine,
       .summary = "Show a session's scope and how the workspace now differs",
       .handler = handler_of<show_session, shown_session_text>},
      {.name = "session.fork",
       .effect = Effect::records,
       .summary = "Continue a session under today's workspace, and print the new id",
       .handler = handler_of<fork_session, new_session_text>},
      {.name = "session.rename",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Give a chat a title",
       .handler = handler_of<rename_session>},
      {.name = "session.stop",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "End a session's agent and commands",
       .handler = handler_of<stop_session, stopped_session_text>},
      {.name = "session.delete",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Delete a session and its transcript",
       .handler = handler_of<delete_session, deleted_session_text>},
  };
}

}  // namespace banyan
