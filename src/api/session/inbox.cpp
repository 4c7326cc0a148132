#include "api/session/inbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "team/team_store.h"

namespace banyan {
namespace {

std::vector<InboxSource> inbox_sources() {
  return {permission_inbox(), host_inbox(),           halted_team_inbox(),
          submission_inbox(), merge_recovery_inbox(), aside_inbox()};
}

/// The session, with its role and direction if it is in a team.
std::string origin_of_item(const TeamStore& store, const SessionRecord& asker) {
  const auto found = store.member(asker.id);
  if (!found && !store.is_orchestrator(asker)) {
    return "session " + asker.id + (asker.direction_id.empty() ? "" : " in " + asker.direction_name);
  }
  return fmt::format("{} in {}, session {}", found ? found->role : "orchestrator", direction_name_of(asker), asker.id);
}

Error nothing_waits(const std::string& id) {
  return {ErrorKind::not_found, fmt::format("nothing waits under the id {}", printable(id)),
          "It may have been answered or withdrawn. `banyan inbox` lists what waits."};
}

}  // namespace

InboxItem item_asked_by(const TeamStore& store, const SessionRecord& asker) {
  return {.origin = origin_of_item(store, asker),
          .workspace_id = unless_empty(asker.workspace_id),
          .direction_id = asker.direction_id,
          .direction = direction_name_of(asker),
          .session = asker.id};
}

std::vector<InboxItem> inbox_items(Request& request) {
  std::vector<InboxItem> items;
  for (const InboxSource& source : inbox_sources()) std::ranges::move(source.items(request), std::back_inserter(items));
  std::ranges::stable_sort(items, {}, [](const InboxItem& item) { return item.since.time; });
  return items;
}

std::vector<InboxItem> inbox_items(Request& request, const std::string& workspace_id, const std::string& direction_id) {
  auto items = inbox_items(request);
  std::erase_if(items, [&](const InboxItem& item) {
    return item.workspace_id != workspace_id || item.direction_id != direction_id;
  });
  return items;
}

void answer_inbox_item(Request& request, const std::string& id, const Answer& answer) {
  for (const InboxSource& source : inbox_sources()) {
    if (source.answer(request, id, answer)) return;
  }
  throw nothing_waits(id);
}

InboxItem inbox_item(Request& request, const std::string& id) {
  for (const InboxSource& source : inbox_sources()) {
    for (InboxItem& item : source.items(request)) {
      if (item.id == id) return std::move(item);
    }
  }
  throw nothing_waits(id);
}

std::string inbox_text(const std::vector<InboxItem>& items) {
  std::string text;
  for (const InboxItem& item : items) {
    text += fmt::format("{}  {}  {}, {}\n", item.id, item.title, item.origin, time_ago(item.since.time));
    for (const std::string& line : item.details) text += fmt::format("    {}\n", line);
    if (item.kind != InboxKind::permission) continue;
    for (const auto& option : item.options.value_or(std::vector<PermissionOption>())) {
      text += fmt::format("    --option {}: {}\n", option.id, option.name);
    }
  }
  return printable(text);
}

}  // namespace banyan
