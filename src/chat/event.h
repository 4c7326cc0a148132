#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agent/acp_types.h"
#include "base/from_json.h"
#include "chat/images.h"
#include "chat/usage.h"
#include "turn/change_summary.h"

namespace banyan {

BOOST_DEFINE_ENUM_CLASS(EventType, prompt, steer, rewind, text, thought, tool_call, plan, permission_request,
                        permission_answer, notice, turn_end, question, question_answer);

/// How a turn ended, or how a permission request did.
BOOST_DEFINE_ENUM_CLASS(EventOutcome, completed, cancelled, failed, cut_off, allowed, rejected);

/// One entry of a transcript. docs/chat.md says which members each type uses.
struct Event {
  EventType type = EventType::notice;
  std::string text;
  std::string hint;
  std::optional<EventOutcome> outcome;
  std::string request;  // the id of a permission request
  ToolCall tool;
  std::vector<PermissionOption> options;
  std::vector<PlanEntry> plan;
  std::vector<PromptImage> images;
  std::int64_t turn = 0;  // the record of a prompt's files; 0 without checkpoints
  std::int64_t to = 0;    // the prompt that a rewind went back to
  std::optional<TokenUsage> usage;
  std::optional<TurnChanges> changes;
  std::int64_t seq = 0;  // from 1, given by the transcript
  Timestamp time = 0;
  std::vector<QuestionField> fields;
  std::string option;  // the name of the one that was chosen
  std::string reason;
  bool resumed = false;  // of a prompt that stands for work which the agent began by itself
  std::string call;      // the id of the tool call that asks a question
};

struct ShownEdit : FileDiff {
  Omittable<bool> too_large() const { return unless_empty(FileDiff::too_large); }
};
BOOST_DESCRIBE_STRUCT(ShownEdit, (), (path, old_text, new_text, too_large));
inline ShownEdit json_view(const FileDiff& diff) { return {diff}; }
void read_json(const json::value& given, FileDiff& diff);

BOOST_DESCRIBE_STRUCT(ToolLocation, (), (path, line));
BOOST_DESCRIBE_STRUCT(ToolCall, (), (id, title, kind, status, input, output, diffs, locations));
BOOST_DESCRIBE_STRUCT(FieldOption, (), (id, name, description));
BOOST_DESCRIBE_STRUCT(QuestionField, (), (id, title, description, type, required, options, defaults));
BOOST_DESCRIBE_STRUCT(PermissionOption, (), (id, name, kind));
BOOST_DESCRIBE_STRUCT(PlanEntry, (), (text, status));

/// The form in which an event is stored, and in which clients get it.
struct StoredEvent {
  EventType type = EventType::notice;
  std::int64_t seq = 0;
  Timestamp time = 0;
  Omittable<std::string> text, hint;
  Omittable<EventOutcome> outcome;
  Omittable<std::string> request;
  Omittable<TurnChanges> changes;
  Omittable<std::vector<PromptImage>> images;
  Omittable<std::int64_t> turn, to;
  Omittable<TokenUsage> usage;
  Omittable<ToolCall> tool;
  Omittable<std::vector<PermissionOption>> options;
  Omittable<std::vector<PlanEntry>> plan;
  Omittable<std::vector<QuestionField>> fields;
  Omittable<std::string> call, option, reason;
  Omittable<bool> resumed;
};
BOOST_DESCRIBE_STRUCT(StoredEvent, (),
                      (type, seq, time, text, hint, outcome, request, changes, images, turn, to, usage, tool, options,
                       plan, fields, call, option, reason, resumed));
StoredEvent json_view(const Event& event);

void read_json(const json::value& given, Event& event);

}  // namespace banyan
