#include "acp/editor_commands.h"

#include <algorithm>
#include <array>

#include "acp/updates.h"
#include "base/ids.h"
#include "base/text.h"
#include "daemon/connection.h"

namespace banyan {
namespace {

struct EditorCommand {
  std::string_view name;
  std::string_view operation;
  std::string_view description;
  std::string_view input;
};

constexpr auto editor_commands = std::to_array<EditorCommand>({
    {"undo", "undo", "Take back the last turn's changes, in all repositories", "options of `banyan undo`"},
    {"scope", "session.show", "Show the roots, the sandbox and the rules of this session"},
    {"inbox", "inbox", "List what waits for you, such as a plan or a change that was set aside"},
    {"approve", "inbox.approve", "Allow something that waits in the inbox", "its id"},
    {"reject", "inbox.reject", "Refuse something that waits in the inbox", "its id"},
});

/// A terminal's question, which what the command has said so far explains.
bool editor_agrees(const Editor& editor, const std::string& session, const std::string& title,
                   const std::string& explanation, const std::stop_token& cancel) {
  const ToolCall call{.id = new_id('c'), .title = title, .kind = "edit", .output = code_block(explanation)};
  json::object update = tool_fields(call, {});
  const json::array options{json::object{{"optionId", "yes"}, {"name", "Go ahead"}, {"kind", "allow_once"}},
                            json::object{{"optionId", "no"}, {"name", "Change nothing"}, {"kind", "reject_once"}}};
  const json::object request{{"sessionId", session}, {"toolCall", update}, {"options", options}};
  update["sessionUpdate"] = "tool_call";
  editor.peer.notify("session/update", json::object{{"sessionId", session}, {"update", update}});
  const json::value reply = editor.peer.call("session/request_permission", request, cancel);
  const bool agreed = string_at(member(reply, "outcome"), "optionId") == "yes";
  update["sessionUpdate"] = "tool_call_update";
  update["status"] = agreed ? "completed" : "failed";
  editor.peer.notify("session/update", json::object{{"sessionId", session}, {"update", update}});
  return agreed;
}

}  // namespace

json::array available_commands(const std::vector<Choice>& of_agent) {
  json::array commands;
  for (const EditorCommand& own : editor_commands) {
    json::object command{{"name", own.name}, {"description", own.description}};
    if (!own.input.empty()) command["input"] = json::object{{"hint", own.input}};
    commands.push_back(std::move(command));
  }
  // Some editors refuse arguments for a command that names no input.
  const json::object any_input{{"hint", "arguments, if any"}};
  for (const Choice& command : of_agent) {
    if (std::ranges::count(editor_commands, command.id, &EditorCommand::name) > 0) continue;
    commands.push_back(json::object{{"name", command.id}, {"description", command.description}, {"input", any_input}});
  }
  return commands;
}

bool run_editor_command(const Editor& editor, const Caller& caller, const std::string& session, std::string_view prompt,
                        const std::stop_token& cancel) {
  if (!prompt.starts_with('/')) return false;
  std::vector<std::string> words;
  for (const std::string_view word : split(prompt, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  const auto* command = std::ranges::find(editor_commands, words.front().substr(1), &EditorCommand::name);
  if (command == editor_commands.end()) return false;
  TypedCommand typed = editor.setup.parse_command(command->operation, {words.begin() + 1, words.end()});

  std::mutex mutex;
  std::string said;
  const auto take_said = [&] {
    const std::lock_guard lock(mutex);
    return std::exchange(said, {});
  };
  const DaemonConnection::Listeners listeners{
      .notice =
          [&](const std::string& text) {
            const std::lock_guard lock(mutex);
            said += std::string(trim(text)) + '\n';
          },
      .ask = [&](const std::string& /*question*/) -> std::optional<std::string> {
        return editor_agrees(editor, session, std::string(prompt), take_said(), cancel) ? "y" : "n";
      }};
  std::string outcome;
  try {
    DaemonConnection daemon(caller, {.session = session, .yes = typed.yes}, listeners);
    outcome = daemon.call(command->operation, std::move(typed.arguments), cancel).text;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::cancelled) throw;
    outcome = "Nothing was changed.";
  }
  outcome = take_said() + outcome;
  const std::string text = outcome.empty() ? "Done." : code_block(outcome) + '\n';
  editor.peer.notify("session/update",
                     json::object{{"sessionId", session}, {"update", text_update("agent_message_chunk", text)}});
  return true;
}

}  // namespace banyan
