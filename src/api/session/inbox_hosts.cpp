// The inbox's questions about hosts, from all sessions.
#include <fmt/format.h>

#include "api/request.h"
#include "api/session/inbox.h"
#include "chat/host_questions.h"
#include "network/networks.h"
#include "session/sessions.h"
#include "settings/edit.h"
#include "team/team.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

std::vector<InboxItem> host_items(Request& request) {
  std::vector<InboxItem> items;
  for (const auto& network : request.services().sessions.host().networks.all()) {
    for (const HostQuestion& question : network->questions.waiting()) {
      InboxItem item = item_asked_by(request.services().teams.store(), network->session.record());
      item.id = question.id;
      item.kind = InboxKind::host;
      item.title = question.title;
      item.details = {fmt::format("Whatever the session can read could be sent to {}.", question.host.text())};
      item.options = host_options(question);
      item.since.time = question.since;
      items.push_back(std::move(item));
    }
  }
  return items;
}

void allow_for_workspace(const Services& services, const SessionRecord& asker, const HostPort& host) {
  const auto workspace = services.workspaces.with_id(asker.workspace_id);
  if (!workspace) {
    throw Error(ErrorKind::refused, fmt::format("session {} is in no saved workspace", asker.id),
                fmt::format("Use --for-session, or run `banyan network allow {} --global`.", host.text()));
  }
  add_to_list(services.directories, {hosts_setting, workspace->name}, host.text());
}

bool answer_about_host(Request& request, const std::string& id, const Answer& answer) {
  Decision decision = answer.decision;
  if (answer.option == "session") decision = Decision::allow_for_session;
  if (answer.option == "workspace") decision = Decision::allow_always;
  for (const auto& network : request.services().sessions.host().networks.all()) {
    for (const HostQuestion& question : network->questions.waiting()) {
      if (question.id != id) continue;
      if (decision == Decision::allow_for_session) network->allowances.grant_for_session(question.host);
      if (decision == Decision::allow_always) {
        allow_for_workspace(request.services(), network->session.record(), question.host);
      }
      network->questions.answer(id, decision != Decision::reject);
      return true;
    }
  }
  return false;
}

}  // namespace

InboxSource host_inbox() { return {host_items, answer_about_host}; }

}  // namespace banyan
