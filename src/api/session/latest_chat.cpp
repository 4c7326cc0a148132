#include "api/session/latest_chat.h"

#include "api/request.h"
#include "api/session/chat_opening.h"
#include "api/turn_guard.h"
#include "chat/chat.h"
#include "session/drift.h"
#include "session/sessions.h"
#include "team/orchestrator_brief.h"
#include "team/team.h"

namespace banyan {
namespace {

std::shared_ptr<Session> chat_to_prompt(Request& request, const SessionScope& place, std::optional<Approval> approval) {
  Services& services = request.services();
  if (request.named_session()) {
    auto named = request.session();
    if (named->record().direction_id == place.record().direction_id) return named;
    throw Error(ErrorKind::refused, "session " + named->id() + " is not in " + direction_name_of(place.record()));
  }
  for (const SessionRecord& record : chats_like(services, place.record())) {
    if (staleness(record, services.database) || record.kind == SessionKind::run) continue;
    auto session = services.sessions.open(record.id, request.caller());
    session->set_caller(request.caller());
    return session;
  }
  SessionRecord record = place.record();
  record.kind = SessionKind::chat;
  auto session = services.sessions.draft(std::move(record), request.caller());
  open_chat_in(request, session, {.approve = approval, .scope_shown = true});
  return session;
}

}  // namespace

PromptedChat prompt_latest_chat(Request& request, const SessionScope& place, const std::string& text) {
  auto approval = request.arguments<ChatChoices>().approve;
  const auto session = chat_to_prompt(request, place, approval);
  if (!approval) approval = ChatDetails(request.services().database, session->id()).approval();
  const SentPrompt sent =
      send_user_prompt(request, session, approval, true, [&](FollowUps& prompts, const auto& begin) {
        return prompts.send({.text = text, .during_turn = FollowUps::DuringTurn::queue}, begin);
      });
  return {session->id(), sent.outcome == SendOutcome::queued};
}

SentPrompt send_user_prompt(Request& request, const std::shared_ptr<Session>& session, std::optional<Approval> asked,
                            bool attended, const SendPrompt& send) {
  const Approval approval = chosen_approval(*session, asked);
  request.client().hold(session);  // anew, in case the daemon was restarted since the chat was opened
  ChatDetails details(request.services().database, session->id());
  details.set_approval(approval);
  // The session owns this function, and so outlives it.
  const auto begin = [&teams = request.services().teams, &owner = *session, details, approval,
                      attended](const FollowUp& prompt) {
    // The user may have chosen another level while it was queued.
    const PermissionPolicy policy =
        permission_policy(prompt.id.empty() ? approval : details.approval().value_or(approval), attended);
    if (teams.store().is_orchestrator(owner.record()))
      return teams.begin_user_turn(owner.lease(), prompt.text, policy, prompt.images);
    PromptFraming framing = teams.store().member(owner.id()) ? team_framing() : PromptFraming();
    framing.images = prompt.images;
    owner.part<Chat>()->begin_turn(prompt.text, policy, std::move(framing));
  };
  SentPrompt sent;
  begin_with_checkpoint(request, *session, [&] { sent = send(*session->part<FollowUps>(), begin); });
  return sent;
}

}  // namespace banyan
