#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agent/acp_types.h"
#include "base/json.h"
#include "base/time.h"

namespace banyan {

enum class EventType {
  prompt,
  text,
  thought,
  tool_call,
  plan,
  permission_request,
  permission_answer,
  notice,
  turn_end
};

std::string_view name_of(EventType type);

/// How a turn ended, or how a permission request did.
namespace outcome {
inline constexpr const char* completed = "completed";
inline constexpr const char* cancelled = "cancelled";
inline constexpr const char* failed = "failed";
inline constexpr const char* cut_off = "cut_off";
inline constexpr const char* allowed = "allowed";
inline constexpr const char* rejected = "rejected";
}  // namespace outcome

/// One entry of a transcript. docs/chat.md says which members each type uses.
struct Event {
  EventType type = EventType::notice;
  std::string text;
  std::string hint;
  std::string outcome;
  std::string request;  // the id of a permission request
  ToolCall tool;
  std::vector<PermissionOption> options;
  std::vector<PlanEntry> plan;
  json::value changes;   // of a turn that ends: its `ChangeSummary`
  std::int64_t seq = 0;  // from 1, given by the transcript
  Timestamp time = 0;
};

/// The form in which an event is stored, and in which clients get it.
json::object to_json(const Event& event);
Event event_from_json(const json::value& stored);

}  // namespace banyan
