#include "chat/event.h"

#include <algorithm>
#include <array>

namespace banyan {
namespace {

constexpr auto event_type_names =
    std::to_array<std::string_view>({"prompt", "text", "thought", "tool_call", "plan", "permission_request",
                                     "permission_answer", "notice", "turn_end"});

json::object stored_tool_call(const ToolCall& call) {
  json::array diffs;
  for (const auto& diff : call.diffs) {
    json::object stored{{"path", diff.path}, {"old_text", diff.old_text}, {"new_text", diff.new_text}};
    if (diff.too_large) stored["too_large"] = true;
    diffs.push_back(std::move(stored));
  }
  return {{"id", call.id},       {"title", call.title},   {"kind", call.kind}, {"status", call.status},
          {"input", call.input}, {"output", call.output}, {"diffs", diffs}};
}

ToolCall restored_tool_call(const json::value& stored) {
  ToolCall call{string_at(stored, "id"),     string_at(stored, "title"), string_at(stored, "kind"),
                string_at(stored, "status"), string_at(stored, "input"), string_at(stored, "output")};
  for (const auto& diff : array_at(stored, "diffs")) {
    call.diffs.push_back({string_at(diff, "path"), string_at(diff, "old_text"), string_at(diff, "new_text"),
                          bool_at(diff, "too_large")});
  }
  return call;
}

}  // namespace

std::string_view name_of(EventType type) { return event_type_names.at(static_cast<std::size_t>(type)); }

json::object to_json(const Event& event) {
  json::object stored{{"type", name_of(event.type)}, {"seq", event.seq}, {"time", event.time}};
  if (!event.text.empty()) stored["text"] = event.text;
  if (!event.hint.empty()) stored["hint"] = event.hint;
  if (!event.outcome.empty()) stored["outcome"] = event.outcome;
  if (!event.request.empty()) stored["request"] = event.request;
  if (!event.changes.is_null()) stored["changes"] = event.changes;
  if (event.type == EventType::tool_call || event.type == EventType::permission_request ||
      event.type == EventType::permission_answer) {
    stored["tool"] = stored_tool_call(event.tool);
  }
  if (event.type == EventType::permission_request) {
    json::array& options = stored["options"].emplace_array();
    for (const auto& option : event.options) {
      options.push_back(json::object{{"id", option.id}, {"name", option.name}, {"kind", option.kind}});
    }
  }
  if (event.type == EventType::plan) {
    json::array& plan = stored["plan"].emplace_array();
    for (const auto& entry : event.plan) plan.push_back(json::object{{"text", entry.text}, {"status", entry.status}});
  }
  return stored;
}

Event event_from_json(const json::value& stored) {
  const auto* name = std::ranges::find(event_type_names, string_at(stored, "type"));
  Event event{.text = string_at(stored, "text"),
              .hint = string_at(stored, "hint"),
              .outcome = string_at(stored, "outcome"),
              .request = string_at(stored, "request"),
              .tool = restored_tool_call(member(stored, "tool")),
              .changes = member(stored, "changes"),
              .seq = integer_at(stored, "seq"),
              .time = integer_at(stored, "time")};
  if (name != event_type_names.end()) event.type = static_cast<EventType>(name - event_type_names.begin());
  for (const auto& option : array_at(stored, "options")) {
    event.options.push_back({string_at(option, "id"), string_at(option, "name"), string_at(option, "kind")});
  }
  for (const auto& entry : array_at(stored, "plan")) {
    event.plan.push_back({string_at(entry, "text"), string_at(entry, "status")});
  }
  return event;
}

}  // namespace banyan
