#include "chat/folded_turn.h"

#include <utility>

namespace banyan {

void FoldedTurn::add(const Event& event) {
  switch (event.type) {
    case EventType::prompt:
      *this = {};
      prompt = event.text;
      first_seq = event.seq;
      break;
    case EventType::steer:
      parts.push_back({.words = event.text, .by_user = true});
      break;
    case EventType::text:
      add_words(event.text);
      break;
    case EventType::tool_call:
      add_call(event.tool);
      add_named_paths(event.tool);
      break;
    case EventType::permission_request:
    case EventType::question:
      waiting.push_back(event);
      add_named_paths(event.tool);
      break;
    case EventType::permission_answer:
    case EventType::question_answer:
      std::erase_if(waiting, [&](const Event& request) { return request.request == event.request; });
      break;
    case EventType::turn_end:
      waiting.clear();
      end = event;
      break;
    default:
      break;
  }
  last_seq = event.seq;
}

void FoldedTurn::add_words(const std::string& words) {
  if (parts.empty() || parts.back().call || parts.back().by_user) parts.emplace_back();
  parts.back().words += words;
  if (end) return;
  if (std::exchange(answer_superseded_, false)) answer.clear();
  answer += words;
}

void FoldedTurn::add_call(const ToolCall& call) {
  const auto [entry, is_new] = part_of_call_.try_emplace(call.id, parts.size());
  if (is_new) parts.emplace_back();
  ToolCall& kept = parts[entry->second].call.emplace(ToolCall{call.id, call.title, call.kind, call.status});
  for (const FileDiff& diff : call.diffs) kept.diffs.push_back({diff.path});
  answer_superseded_ = true;
}

void FoldedTurn::add_named_paths(const ToolCall& call) {
  for (const FileDiff& diff : call.diffs) named_paths.insert(diff.path);
  json::error_code is_a_command;
  const json::value arguments = json::parse(call.input, is_a_command);
  for (const char* key : {"file_path", "filePath", "path"}) {
    const std::string path = string_at(arguments, key);
    if (path.empty()) continue;
    named_paths.insert(path);
    if (call.kind == "read" && call.status == "completed") read_paths.insert(path);
  }
}

}  // namespace banyan
