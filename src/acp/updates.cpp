#include "acp/updates.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chat/host_questions.h"

namespace banyan {
namespace {

/// An agent may say anything, and an editor may refuse a message for one word that ACP does not have.
std::string_view known_word(const std::string& word, std::string_view known, std::string_view otherwise) {
  const auto words = split(known, ' ');
  const auto found = std::ranges::find(words, word);
  return found != words.end() ? *found : otherwise;
}

json::object text_block(const std::string& text) { return {{"type", "text"}, {"text", text}}; }

json::object plan_update(const std::vector<PlanEntry>& plan) {
  json::array entries;
  for (const PlanEntry& entry : plan) {
    entries.push_back(json::object{{"content", entry.text},
                                   {"priority", "medium"},
                                   {"status", known_word(entry.status, "in_progress completed", "pending")}});
  }
  return {{"sessionUpdate", "plan"}, {"entries", std::move(entries)}};
}

/// As a tool call, which editors fold, and whose locations they link.
ToolCall changes_as_call(const Event& end, const EditorPaths& paths) {
  constexpr std::size_t most_locations = 100;
  const TurnChanges& changes = *end.changes;
  ToolCall call{.id = fmt::format("banyan-changes-{}", end.seq), .title = "This turn's changes", .status = "completed"};
  if (changes.count > 0) call.title = fmt::format("Changed {}; /undo takes that back", counted(changes.count, "file"));
  call.output = code_block(changes.text);
  for (const ChangedRoot& root : changes.roots) {
    for (const ShownChange& file : root.files) {
      if (file.after && call.locations.size() < most_locations) call.locations.push_back({paths.absolute(file.label)});
    }
  }
  return call;
}

json::object select_option(std::string_view id, std::string_view name, const Selector& selector) {
  json::array choices;
  for (const Choice& choice : selector.choices) {
    json::object entry{{"value", choice.id}, {"name", choice.name.empty() ? choice.id : choice.name}};
    if (!choice.description.empty()) entry["description"] = choice.description;
    choices.push_back(std::move(entry));
  }
  return {{"id", id}, {"name", name}, {"type", "select"}, {"currentValue", selector.current}, {"options", choices}};
}

}  // namespace

std::string code_block(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}\n{1}{2}{0}", fence, text, text.ends_with('\n') ? "" : "\n");
}

json::object text_update(std::string_view kind, const std::string& text) {
  return {{"sessionUpdate", kind}, {"content", text_block(text)}};
}

json::object notice_update(const std::string& text, const std::string& hint) {
  const std::string whole = fmt::format("{}\n{}", trim(text), hint);
  std::string quoted = "\n\n";
  for (const std::string_view line : split(whole, '\n')) quoted += fmt::format("> {}  \n", line);
  return text_update("agent_message_chunk", quoted + '\n');
}

json::object tool_fields(const ToolCall& call, const EditorPaths& paths) {
  const std::string kind = call.kind == host_call_kind ? "fetch" : call.kind;
  json::object fields{
      {"toolCallId", call.id},
      {"title", call.title},
      {"kind", known_word(kind, "read edit delete move search execute think fetch switch_mode", "other")},
      {"status", known_word(call.status, "in_progress completed failed", "pending")}};
  json::array content;
  json::array locations;
  const auto add_text = [&](const std::string& text) {
    content.push_back(json::object{{"type", "content"}, {"content", text_block(text)}});
  };
  for (const FileDiff& diff : call.diffs) {
    const std::string path = paths.absolute(diff.path);
    if (call.locations.empty()) locations.push_back(json::object{{"path", path}});
    if (diff.too_large) {
      add_text(fmt::format("The change of {} is too large to show.", diff.path));
    } else {
      content.push_back(
          json::object{{"type", "diff"}, {"path", path}, {"oldText", diff.old_text}, {"newText", diff.new_text}});
    }
  }
  for (const ToolLocation& place : call.locations) {
    json::object location{{"path", place.path}};
    if (place.line > 0 && place.line <= UINT32_MAX) location["line"] = place.line;
    locations.push_back(std::move(location));
  }
  // The title may be the model's own account of the command.
  const bool is_command = call.kind == "execute" && !call.input.empty();
  if (is_command && call.title.find(call.input) == std::string::npos) add_text(code_block(call.input));
  if (!call.output.empty())
    add_text(is_command && !call.output.starts_with("```") ? code_block(call.output) : call.output);
  fields["content"] = std::move(content);
  fields["locations"] = std::move(locations);
  json::error_code no_json;
  if (json::value input = json::parse(call.input, no_json); input.is_object()) {
    fields["rawInput"] = std::move(input);
  } else if (!call.input.empty()) {
    fields["rawInput"] = json::object{{is_command ? "command" : "input", call.input}};
  }
  return fields;
}

json::object UpdateWriter::tool_update(const ToolCall& call, const EditorPaths& paths) {
  json::object update = tool_fields(call, paths);
  update["sessionUpdate"] = announced_.insert(call.id).second ? "tool_call" : "tool_call_update";
  return update;
}

std::vector<json::object> UpdateWriter::updates_for(const Event& event, const EditorPaths& paths) {
  std::vector<json::object> updates;
  switch (event.type) {
    case EventType::prompt:
      announced_.clear();
      if (event.resumed) updates.push_back(notice_update(event.text));
      break;
    case EventType::text:
    case EventType::thought:
      updates.push_back(
          text_update(event.type == EventType::text ? "agent_message_chunk" : "agent_thought_chunk", event.text));
      break;
    case EventType::tool_call:
    case EventType::permission_request:
      updates.push_back(tool_update(event.tool, paths));
      break;
    case EventType::permission_answer:
      // No agent will report the end of a question about a host.
      if (event.tool.kind == host_call_kind && announced_.contains(event.tool.id)) {
        updates.push_back({{"sessionUpdate", "tool_call_update"},
                           {"toolCallId", event.tool.id},
                           {"status", event.outcome == EventOutcome::allowed ? "completed" : "failed"}});
      }
      if (!event.text.empty()) updates.push_back(notice_update(event.text));
      break;
    case EventType::plan:
      updates.push_back(plan_update(event.plan));
      break;
    case EventType::notice:
    case EventType::rewind:
      updates.push_back(notice_update(event.text, event.hint));
      break;
    case EventType::turn_end:
      if (event.changes && !event.changes->text.empty())
        updates.push_back(tool_update(changes_as_call(event, paths), paths));
      break;
    case EventType::steer:
    case EventType::question:
    case EventType::question_answer:
      break;
  }
  return updates;
}

json::array config_options(const AgentControls& controls, Approval approval) {
  const Selector levels{std::string(word_of(approval)),
                        {{"ask", "Ask before each edit and command", "Ask"},
                         {"edits", "Ask before each command", "Allow edits"},
                         {"all", "Ask only about hosts", "Allow all"}}};
  json::array options;
  options.push_back(select_option(approval_option, "Approval", levels));
  for (const AgentOption& offered : controls.options) {
    json::object option = select_option(offered.id, offered.name.empty() ? offered.id : offered.name, offered);
    if (!offered.description.empty()) option["description"] = offered.description;
    if (!offered.category.empty()) option["category"] = offered.category;
    options.push_back(std::move(option));
  }
  return options;
}

json::value mode_state(const AgentControls& controls) {
  if (controls.mode.choices.empty()) return nullptr;
  json::array modes;
  for (const Choice& mode : controls.mode.choices) {
    modes.push_back(json::object{
        {"id", mode.id}, {"name", mode.name.empty() ? mode.id : mode.name}, {"description", mode.description}});
  }
  return json::object{{"currentModeId", controls.mode.current}, {"availableModes", std::move(modes)}};
}

}  // namespace banyan
