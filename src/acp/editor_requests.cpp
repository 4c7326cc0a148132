#include "acp/editor_requests.h"

#include <fmt/format.h>

#include <algorithm>

#include "acp/updates.h"
#include "agent/elicitation.h"
#include "base/mapped.h"
#include "base/text.h"
#include "base/thread.h"
#include "chat/form.h"
#include "chat/host_questions.h"

namespace banyan {

void EditorRequests::keep_posed(const std::deque<Event>& waiting) {
  std::erase_if(posed_,
                [&](const auto& entry) { return std::ranges::count(waiting, entry.first, &Event::request) == 0; });
  for (const Event& request : waiting) {
    if (posed_.contains(request.request)) continue;
    posed_[request.request] = start_thread([this, request](const std::stop_token& withdrawn) {
      try {
        request.type == EventType::question ? ask_question(request, withdrawn) : ask_permission(request, withdrawn);
      } catch (const Error& error) {
        if (withdrawn.stop_requested() || error.kind() == ErrorKind::not_found) return;
        tell(fmt::format("That was not answered: {}", error.what()),
             fmt::format("It waits in `banyan inbox` as {}.", request.request));
      }
    });
  }
}

void EditorRequests::ask_permission(const Event& request, const std::stop_token& withdrawn) {
  json::array options;
  for (const PermissionOption& option : request.options) {
    std::string name = option.name;
    if (request.tool.kind == host_call_kind) name = option.allows() ? "Allow " + option.name : "Reject";
    const std::string kind =
        fmt::format("{}_{}", option.allows() ? "allow" : "reject", option.kind.ends_with("_once") ? "once" : "always");
    options.push_back(json::object{{"optionId", option.id}, {"name", name}, {"kind", kind}});
  }
  const json::value reply = editor_.peer.call(
      "session/request_permission",
      json::object{{"sessionId", session_}, {"toolCall", tool_fields(request.tool, paths_)}, {"options", options}},
      withdrawn);
  const json::value& outcome = member(reply, "outcome");
  const std::string chosen = string_at(outcome, "outcome") == "selected" ? string_at(outcome, "optionId") : "";
  json::object answer{{"id", request.request}};
  if (!chosen.empty()) answer["option"] = chosen;
  daemon_.call(chosen.empty() ? "inbox.reject" : "inbox.approve", std::move(answer));
}

void EditorRequests::ask_question(const Event& question, const std::stop_token& withdrawn) {
  json::object answer{{"id", question.request}};
  if (!editor_.shows_forms) {
    // Its options as those of a permission request lost: a client that grants every request would choose for the user.
    tell(fmt::format("The agent asks: {}\n{}", question.text, join(mapped(question.fields, field_usage), "\n")),
         "This editor shows no forms, so the question is declined. Answer it in your next message.");
    daemon_.call("inbox.reject", std::move(answer));
    return;
  }
  const json::value reply = editor_.peer.call("elicitation/create",
                                              json::object{{"sessionId", session_},
                                                           {"mode", "form"},
                                                           {"message", question.text},
                                                           {"requestedSchema", form_schema(question.fields)}},
                                              withdrawn);
  const bool accepted = string_at(reply, "action") == "accept";
  if (accepted) answer["values"] = to_array(form_values(member(reply, "content")));
  daemon_.call(accepted ? "inbox.answer" : "inbox.reject", std::move(answer));
}

void EditorRequests::tell(const std::string& text, const std::string& hint) {
  editor_.peer.notify("session/update", json::object{{"sessionId", session_}, {"update", notice_update(text, hint)}});
}

}  // namespace banyan
