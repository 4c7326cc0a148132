#include "chat/host_questions.h"

#include "turn/turn_log.h"

namespace banyan {
namespace {

Event event_about(const HostQuestion& question, EventType type) {
  Event event;
  event.type = type;
  event.request = question.id;
  event.tool = {question.id, question.title, host_call_kind, "completed"};
  return event;
}

}  // namespace

std::vector<PermissionOption> host_options(const HostQuestion& question) {
  std::vector<PermissionOption> options{{"once", "once", "allow_once"},
                                        {"session", "for this session", "allow_always"}};
  if (question.has_workspace) options.push_back({"workspace", "for the workspace", "allow_always"});
  options.push_back({"reject", "no", "reject_once"});
  return options;
}

Audience chat_audience(const SessionScope& session, Transcript& transcript, bool attended) {
  Audience audience{.answers = attended};
  audience.on_asked = [&transcript](const HostQuestion& question) {
    Event request = event_about(question, EventType::permission_request);
    request.options = host_options(question);
    transcript.append(std::move(request));
  };
  audience.on_settled = [&transcript](const HostQuestion& question, std::optional<bool> allowed) {
    Event answer = event_about(question, EventType::permission_answer);
    answer.outcome = !allowed ? EventOutcome::cancelled : *allowed ? EventOutcome::allowed : EventOutcome::rejected;
    transcript.append(std::move(answer));
  };
  audience.on_refused = [&transcript, session](const std::string& message) {
    transcript.append({.type = EventType::notice, .text = message});
    session.host().turns.add_note(session.id(), message);
  };
  return audience;
}

}  // namespace banyan
