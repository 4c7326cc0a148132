#include "acp/editor_session.h"

#include <fmt/format.h>

#include "acp/editor_commands.h"
#include "base/pause.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "base/thread.h"

namespace banyan {

Caller caller_in_folder(const Caller& caller, const std::string& cwd) {
  std::error_code missing;
  if (!cwd.starts_with('/') || !fs::is_directory(cwd, missing))
    throw RpcError(RpcError::invalid_params, fmt::format("cwd must be the absolute path of a folder: \"{}\"", cwd));
  Caller there = caller;
  there.cwd = fs::canonical(cwd);
  there.env["PWD"] = cwd;
  return there;
}

EditorSession::EditorSession(const Editor& editor, const json::value& params, const std::stop_token& stop)
    : editor_(editor),
      caller_(caller_in_folder(editor.setup.caller, string_at(params, "cwd"))),
      daemon_(caller_, editor.setup.options, {.notice = std::bind_front(&EditorSession::note, this)}) {
  for (const json::value& server : array_at(params, "mcpServers")) {
    const std::string name = string_at(server, "name");
    if (string_at(server, "command").empty()) {
      note(fmt::format("The MCP server {} is left out: only those that a command starts run in the sandbox.", name));
    } else if (name != "banyan") {
      servers_.push_back(json::serialize(server));
    }
  }
  open(params, stop);
  paths_ = EditorPaths(daemon_.result_of<EditorScope>("editor.scope"));
  requests_.emplace(editor_, daemon_, id_, paths_);
  give_servers();
  controls_ = daemon_.result_of<AgentControls>("chat.controls", approval_argument(), stop);
}

void EditorSession::open(const json::value& params, const std::stop_token& stop) {
  json::object arguments = editor_.setup.chat_arguments;
  if (const std::string known = string_at(params, "sessionId"); !known.empty()) {
    daemon_.use_session(known);
    const auto state = daemon_.result_of<ChatState>("chat.state");
    approval_ = from_json<std::optional<Approval>>(member(arguments, "approve"))
                    .value_or(state.last_approve.value_or(state.approve));
    const auto page = daemon_.result_of<EventPage>("chat.events", json::object{{"after", INT64_MAX}, {"peek", true}});
    id_ = page.session;
    // Opening would start the agent anew. Its running turn is shown from its start.
    if (page.running) {
      seq_ = integer_at(daemon_.call("chat.earlier").data, "after");
      return;
    }
    // It keeps its scope, its agent and its options.
    arguments = approval_argument();
  } else {
    // Adding a root that it has would make a read-only one writable.
    const EditorPaths here(daemon_.result_of<EditorScope>("editor.scope"));
    auto added = strings_at(arguments, "add_dir");
    for (const std::string& folder : strings_at(params, "additionalDirectories")) {
      if (!folder.starts_with('/')) throw RpcError(RpcError::invalid_params, "this is no absolute path: " + folder);
      if (!here.locate(folder)) added.push_back(folder);
    }
    arguments["add_dir"] = to_array(added);
  }
  const auto opened = daemon_.result_of<OpenedChat>("chat.open", std::move(arguments), stop);
  id_ = opened.session;
  approval_ = opened.approve;
  seq_ = opened.last_seq;
  daemon_.use_session(id_);
}

json::object EditorSession::approval_argument() {
  const std::lock_guard lock(mutex_);
  return {{"approve", word_of(approval_)}};
}

/// Before each prompt too, since a new daemon knows none.
void EditorSession::give_servers() { daemon_.call("editor.servers", json::object{{"servers", to_array(servers_)}}); }

json::object EditorSession::options() {
  const std::lock_guard lock(mutex_);
  json::object members{{"configOptions", config_options(controls_, approval_)}};
  if (json::value modes = mode_state(controls_); !modes.is_null()) members["modes"] = std::move(modes);
  return members;
}

void EditorSession::send(json::object update) {
  json::object params{{"sessionId", id_}};
  params["update"] = std::move(update);
  editor_.peer.notify("session/update", std::move(params));
}

void EditorSession::note(const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(notes_, text) == 0) notes_.push_back(text);
}

void EditorSession::replay() {
  std::vector<Event> events;
  for (std::int64_t after = 0; after < seq_;) {
    auto page = daemon_.result_of<EventPage>("chat.events", json::object{{"after", after}});
    after = page.more ? page.events.back().seq : seq_;
    for (Event& event : page.events) {
      if (event.seq > seq_) break;
      if (event.type == EventType::rewind)
        std::erase_if(events, [&](const Event& left) { return left.seq >= event.to; });
      events.push_back(std::move(event));
    }
  }
  for (const Event& event : events) show(event);
}

void EditorSession::follow() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(following_, true)) return;
  follower_ = start_thread([this](const std::stop_token& stop) { follow_events(stop); });
}

/// It waits out a daemon that has ended, and does not start the next: someone may have stopped it on purpose.
void EditorSession::follow_events(const std::stop_token& stop) {
  const ScopeExit withdraw([this] { requests_->keep_posed({}); });
  for (bool introduced = false; !stop.stop_requested();) {
    try {
      if (!std::exchange(introduced, true)) show_state();
      daemon_.call("chat.await", json::object{{"after", seq_}}, stop);
      take_events(stop);
    } catch (const Error& error) {
      requests_->keep_posed({});
      std::unique_lock lock(mutex_);
      if (own_prompt_ || in_own_turn_) own_end_ = Event{.text = error.what(), .hint = error.hint()};
      own_prompt_.reset();
      in_own_turn_ = in_turn_ = false;
      changed_.notify_all();
      changed_.wait(lock, stop, [this] { return own_prompt_.has_value(); });
    }
  }
}

void EditorSession::take_events(const std::stop_token& stop) {
  const auto page = daemon_.result_of<EventPage>("chat.events", json::object{{"after", seq_}}, stop);
  for (const Event& event : page.events) {
    seq_ = event.seq;
    turn_.add(event);
    show(event);
    if (event.type != EventType::turn_end) continue;
    turn_.waiting.clear();
    requests_->keep_posed({});
    run_and_log_failure([this] {
      show_submissions();
      show_state();
    });
    const std::lock_guard lock(mutex_);
    if (std::exchange(in_own_turn_, false)) own_end_ = event;
    in_turn_ = false;
    changed_.notify_all();
  }
  if (!page.more) requests_->keep_posed(turn_.waiting);
}

void EditorSession::show(const Event& event) {
  std::unique_lock lock(mutex_);
  if (event.type == EventType::prompt) {
    in_turn_ = following_;
    in_own_turn_ = own_prompt_ && !event.resumed && (own_prompt_->empty() || event.text.ends_with(*own_prompt_));
    if (in_own_turn_) own_prompt_.reset();
  }
  const bool own = in_own_turn_;
  const auto notes = own ? std::exchange(notes_, {}) : std::vector<std::string>();
  lock.unlock();
  for (const std::string& text : notes) send(notice_update(text));
  if ((event.type == EventType::prompt && !own && !event.resumed) || event.type == EventType::steer)
    show_users_words(event);
  for (json::object& update : writer_.updates_for(event, paths_)) send(std::move(update));
  // The editor's own turn ends with an answer that says this.
  if (event.type == EventType::turn_end && !own && !event.text.empty()) send(notice_update(event.text, event.hint));
}

void EditorSession::show_users_words(const Event& event) {
  send(text_update("user_message_chunk", event.text));
  for (const PromptImage& image : event.images) {
    const json::value stored = daemon_.call("chat.image", json::object{{"id", image.id}}).data;
    const json::object block{{"type", "image"}, {"mimeType", member(stored, "type")}, {"data", member(stored, "data")}};
    send({{"sessionUpdate", "user_message_chunk"}, {"content", block}});
  }
}

/// Sends what has changed beside the transcript.
void EditorSession::show_state() {
  const auto state = daemon_.result_of<ChatState>("chat.state");
  std::unique_lock lock(mutex_);
  if (state.controls) controls_ = static_cast<const AgentControls&>(*state.controls);
  std::map<std::string, json::object> updates{
      {"available_commands_update", {{"availableCommands", available_commands(controls_.commands)}}},
      {"config_option_update", {{"configOptions", config_options(controls_, approval_)}}}};
  if (!controls_.mode.current.empty()) updates["current_mode_update"]["currentModeId"] = controls_.mode.current;
  lock.unlock();
  if (!state.title.empty()) updates["session_info_update"]["title"] = state.title;
  if (const ChatUsage& usage = state.usage; usage.context_size > 0) {
    json::object& update = updates["usage_update"] = {{"used", usage.context_used}, {"size", usage.context_size}};
    if (usage.session.cost)
      update["cost"] = json::object{{"amount", *usage.session.cost}, {"currency", usage.session.currency}};
  }
  for (auto& [kind, update] : updates) {
    update["sessionUpdate"] = kind;
    if (std::exchange(state_shown_[kind], update) != update) send(update);
  }
}

/// They are not put as permission requests, which a client may grant without a person.
void EditorSession::show_submissions() {
  for (const ShownSubmission& waiting : daemon_.result_of<ChatStanding>("chat.standing").waiting) {
    if (!submissions_shown_.insert(waiting.id).second) continue;
    send(text_update("agent_message_chunk", fmt::format("\n\n**{}**\n\n{}", waiting.title, waiting.text)));
    send(notice_update(fmt::format("This waits for `/approve {0}` or `/reject {0}`.", waiting.id)));
  }
}

std::string EditorSession::prompt(const json::array& blocks, const std::stop_token& stop) {
  const EditorPrompt given = prompt_from_blocks(blocks, paths_);
  follow();
  std::unique_lock lock(mutex_);
  if (prompting_) throw Error(ErrorKind::refused, "this session is in the middle of a prompt", "Cancel that first.");
  const std::stop_source cancelled = prompting_.emplace();
  lock.unlock();
  const ScopeExit over([this] {
    const std::lock_guard ending(mutex_);
    prompting_.reset();
    own_prompt_.reset();
    own_end_.reset();
    in_own_turn_ = false;
  });
  const std::stop_callback by_request(stop, [&] { cancelled.request_stop(); });
  if (run_editor_command(editor_, caller_, id_, given.text, cancelled.get_token()))
    return cancelled.stop_requested() ? "cancelled" : "end_turn";

  try {
    begin_turn(given, cancelled.get_token());
  } catch (const Error&) {
    if (cancelled.stop_requested()) return "cancelled";
    throw;
  }
  const auto has_ended = [this] { return own_end_.has_value(); };
  lock.lock();
  const bool ended = changed_.wait(lock, cancelled.get_token(), has_ended);
  lock.unlock();
  if (!ended) daemon_.call("chat.cancel");
  lock.lock();
  changed_.wait(lock, stop, has_ended);
  const Event end = own_end_.value_or(Event());
  lock.unlock();
  if (cancelled.stop_requested()) return "cancelled";
  // Codex ends a turn so at a rejection, and an editor shows "cancelled" only for its own cancelling.
  if (end.outcome == EventOutcome::completed || end.outcome == EventOutcome::cancelled) return "end_turn";
  throw Error(ErrorKind::failed, end.text, end.hint);
}

/// After any turn that began elsewhere.
void EditorSession::begin_turn(const EditorPrompt& given, const std::stop_token& cancelled) {
  json::object arguments = approval_argument();
  arguments["text"] = given.text;
  arguments["images"] = to_array(given.images);
  arguments["attended"] = true;
  const auto runs = [this] {
    return daemon_.result_of<EventPage>("chat.events", json::object{{"after", INT64_MAX}, {"peek", true}}).running;
  };
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, cancelled, [this] { return !in_turn_; });
    lock.unlock();
    if (cancelled.stop_requested()) daemon_.call("chat.cancel");
    throw_if_stopped(cancelled);
    give_servers();
    lock.lock();
    own_prompt_ = given.text;
    own_end_.reset();
    changed_.notify_all();
    lock.unlock();
    try {
      daemon_.call("chat.prompt", arguments);
      return;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::refused || !runs()) throw;
    }
    pause_for(std::chrono::milliseconds(50), cancelled);
  }
}

void EditorSession::cancel() {
  std::unique_lock lock(mutex_);
  const auto prompting = prompting_;
  lock.unlock();
  if (prompting) {
    prompting->request_stop();
  } else {
    daemon_.call("chat.cancel");
  }
}

void EditorSession::select(const std::string& option, const std::string& value, const std::stop_token& stop) {
  if (option == approval_option) {
    const auto approval = enum_named<Approval>(value);
    if (!approval) throw RpcError(RpcError::invalid_params, "the approval is one of ask, edits and all");
    daemon_.call("chat.approve", json::object{{"approve", value}});
    const std::lock_guard lock(mutex_);
    approval_ = *approval;
    return;
  }
  json::object arguments = approval_argument();
  arguments["kind"] = option;
  arguments["id"] = value;
  daemon_.call("chat.select", std::move(arguments), stop);
  auto controls = daemon_.result_of<AgentControls>("chat.controls", approval_argument(), stop);
  const std::lock_guard lock(mutex_);
  controls_ = std::move(controls);
}

}  // namespace banyan
