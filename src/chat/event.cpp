#include "chat/event.h"

namespace banyan {
namespace {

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

StoredEvent json_view(const Event& event) {
  StoredEvent stored{event.type,
                     event.seq,
                     event.time,
                     unless_empty(event.text),
                     unless_empty(event.hint),
                     unless_empty(event.outcome),
                     unless_empty(event.request)};
  if (!event.changes.is_null()) stored.changes.emplace(event.changes);
  if (event.type == EventType::tool_call || event.type == EventType::permission_request ||
      event.type == EventType::permission_answer) {
    stored.tool = event.tool;
  }
  if (event.type == EventType::permission_request) stored.options = event.options;
  if (event.type == EventType::plan) stored.plan = event.plan;
  return stored;
}

json::object to_json(const Event& event) { return std::move(json_of(event).as_object()); }

Event event_from_json(const json::value& stored) {
  Event event{.type = enum_named<EventType>(string_at(stored, "type")).value_or(EventType::notice),
              .text = string_at(stored, "text"),
              .hint = string_at(stored, "hint"),
              .outcome = string_at(stored, "outcome"),
              .request = string_at(stored, "request"),
              .tool = restored_tool_call(member(stored, "tool")),
              .changes = member(stored, "changes"),
              .seq = integer_at(stored, "seq"),
              .time = integer_at(stored, "time")};
  for (const auto& option : array_at(stored, "options")) {
    event.options.push_back({string_at(option, "id"), string_at(option, "name"), string_at(option, "kind")});
  }
  for (const auto& entry : array_at(stored, "plan")) {
    event.plan.push_back({string_at(entry, "text"), string_at(entry, "status")});
  }
  return event;
}

}  // namespace banyan
