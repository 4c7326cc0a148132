#include "agent/acp_client.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <utility>

#include "agent/elicitation.h"
#include "base/mapped.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "base/thread.h"

namespace banyan {
namespace {

constexpr std::chrono::seconds cancel_grace{5};
constexpr std::chrono::milliseconds turn_check_interval{50};
constexpr std::chrono::seconds rest_after_silence{3};
constexpr std::size_t most_held_back = 10'000;
constexpr int acp_resource_not_found = -32002;

class EitherStop {
 public:
  EitherStop(const std::stop_token& one, const std::stop_token& other)
      : by_one_(one, [this] { source_.request_stop(); }), by_other_(other, [this] { source_.request_stop(); }) {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> by_one_;
  std::stop_callback<std::function<void()>> by_other_;
};

json::object permission_response(const std::string& option) {
  json::object outcome{{"outcome", option.empty() ? "cancelled" : "selected"}};
  if (!option.empty()) outcome["optionId"] = option;
  return {{"outcome", outcome}};
}

const AgentOption& option_with_choice(const std::string& agent, const AgentControls& controls, const std::string& name,
                                      const std::string& id) {
  const AgentOption* option = controls.option(name);
  if (option == nullptr) {
    const auto names = mapped(controls.options, [&](const AgentOption& each) { return controls.common_name(each); });
    throw Error(
        ErrorKind::not_found, fmt::format("{} has no {} {}", agent, name, id),
        fmt::format("It offers no choice.{}", names.empty() ? "" : " Its options are: " + join(names, ", ") + '.'));
  }
  std::vector<std::string> ids = mapped(option->choices, [&](const auto& choice) { return choice.id; });
  if (std::ranges::find(ids, id) != ids.end()) return *option;
  throw Error(ErrorKind::not_found, fmt::format("{} has no {} {}", agent, name, id),
              fmt::format("It offers: {}.", join(ids, ", ")));
}

}  // namespace

AcpClient::AcpClient(const Command& command, Options options, AgentListener& listener, const std::stop_token& stop)
    : options_(std::move(options)), listener_(listener), process_(options_.name, command, handlers()) {
  const auto response = process_.call("initialize", initialize_params(options_.serves_files), stop, options_.timeout);
  if (const auto spoken = integer_at(response, "protocolVersion"); spoken != acp_version) {
    throw Error(ErrorKind::refused,
                fmt::format("{} speaks ACP version {}, and Banyan version {}", options_.name, spoken, acp_version),
                "Use a release of the agent that speaks it.");
  }
  capabilities_ = capabilities_in(response);
  steerable_ = bool_at(member(member(response, "_meta"), "steering"), "supported");
}

AgentControls AcpClient::controls() const {
  const std::lock_guard lock(mutex_);
  return controls_;
}

AgentUsage AcpClient::usage() const {
  const std::lock_guard lock(mutex_);
  return usage_;
}

void AcpClient::new_session(const AgentSessionSetup& setup, const std::stop_token& stop) {
  open_session("session/new", {}, setup, stop);
}

void AcpClient::resume_session(const std::string& id, const AgentSessionSetup& setup, const std::stop_token& stop) {
  open_session(capabilities_.resume ? "session/resume" : "session/load", id, setup, stop);
}

void AcpClient::fork_session(const std::string& id, const AgentSessionSetup& setup, const std::stop_token& stop) {
  open_session("session/fork", id, setup, stop);
}

void AcpClient::open_session(std::string_view method, const std::string& id, const AgentSessionSetup& setup,
                             const std::stop_token& stop) {
  json::object params = session_params(setup);
  if (!id.empty()) params["sessionId"] = id;
  if (!options_.session_meta.empty()) params["_meta"] = parse_json(options_.session_meta);
  const json::value response = process_.call(method, std::move(params), stop, options_.timeout);
  session_id_ = method == "session/new" || method == "session/fork" ? string_at(response, "sessionId") : id;
  if (session_id_.empty()) {
    throw Error(ErrorKind::failed, fmt::format("{} answered {} without a session id", options_.name, method));
  }
  const std::lock_guard lock(mutex_);
  merge_selectors(controls_, response);
}

void AcpClient::select(const std::string& option, const std::string& id, const std::stop_token& stop) {
  const AgentControls offered = controls();
  const AgentOption& selector = option_with_choice(options_.name, offered, option, id);
  json::object params{{"sessionId", session_id_}};
  std::string method = "session/set_config_option";
  if (selector.config_id.empty()) {
    method = fmt::format("session/set_{}", selector.id);
    params[fmt::format("{}Id", selector.id)] = id;
  } else {
    params["configId"] = selector.config_id;
    params["value"] = id;
  }
  const json::value response = process_.call(method, std::move(params), stop, options_.timeout);
  const std::lock_guard lock(mutex_);
  take_choice(controls_, selector.id, id);
  merge_selectors(controls_, response);
}

std::string AcpClient::prompt(const std::vector<ContentBlock>& blocks, const std::stop_token& cancel) {
  return run_turn([&] { return send_prompt(blocks, cancel); }, cancel);
}

std::string AcpClient::follow(const std::stop_token& cancel) {
  const auto stopped = [this](std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [this] { return has_come_to_rest(); });
  };
  return run_turn(
      [&]() -> std::string {
        wait_or_cancel(stopped, cancel);
        if (alive()) return "end_turn";
        throw Error(ErrorKind::failed, options_.name + " exited before it had finished", agent_restart_hint);
      },
      cancel);
}

std::string AcpClient::run_turn(const std::function<std::string()>& begin, const std::stop_token& cancel) {
  const ScopeExit end_turn([this] {
    std::unique_lock lock(mutex_);
    in_turn_ = false;
    lock.unlock();
    withdraw_questions();
  });
  {
    const std::lock_guard in_order(report_mutex_);
    std::unique_lock lock(mutex_);
    tool_calls_.clear();
    reasons_.clear();
    questions_ = {};
    if (activity_ == AgentActivity::failed && !resumed_) activity_ = AgentActivity::idle;
    prompted_ = true;
    last_heard_ = Clock::now();
    lock.unlock();
    for (const json::value& update : std::exchange(held_back_, {})) report(update);
    lock.lock();
    in_turn_ = true;
    resumed_ = false;
    changed_.notify_all();
  }
  std::string stop_reason = begin();
  std::unique_lock lock(mutex_);
  // An answer to a permission request has no place for words. So the rejection has stopped the agent, as it does in
  // the agents' own interfaces, and the reason is its next prompt.
  while (!reasons_.empty() && !cancel.stop_requested()) {
    const std::string reasons = join(std::exchange(reasons_, {}), "\n\n");
    lock.unlock();
    stop_reason = send_prompt({{reasons}}, cancel);
    lock.lock();
  }
  if (activity_ != AgentActivity::failed || stop_reason != "end_turn") return stop_reason;
  throw Error(ErrorKind::failed, options_.name + " stopped at an error of its model",
              "Its last words above give the cause.");
}

std::string AcpClient::send_prompt(const std::vector<ContentBlock>& blocks, const std::stop_token& cancel) {
  // Messages are sent from other threads, because a hung agent does not read, and writing to it then blocks.
  std::packaged_task<json::value()> ask([&] {
    return process_.call("session/prompt",
                         json::object{{"sessionId", session_id_}, {"prompt", prompt_content(blocks)}});
  });
  auto response = ask.get_future();
  const std::jthread asker = start_thread(std::move(ask));
  // A failure in here must not wait for the agent's answer.
  ScopeExit abandon([this] { process_.kill(); });
  wait_or_cancel([&](auto patience) { return response.wait_for(patience) == std::future_status::ready; }, cancel);
  abandon.dismiss();
  const json::value answer = response.get();
  const std::lock_guard lock(mutex_);
  add_prompt_usage(usage_, answer);
  return string_at(answer, "stopReason");
}

void AcpClient::wait_or_cancel(const Stopped& stopped, const std::stop_token& cancel) {
  while (!stopped(turn_check_interval)) {
    if (!cancel.stop_requested()) {
      report_silence();
      continue;
    }
    const std::jthread canceller = start_thread([this] {
      send_cancel();
      withdraw_questions();
    });
    if (!stopped(cancel_grace)) {
      process_.kill();
      throw Error(ErrorKind::cancelled, fmt::format("{} did not stop when asked to, and was killed", options_.name),
                  agent_restart_hint);
    }
  }
}

void AcpClient::send_cancel() { process_.notify("session/cancel", json::object{{"sessionId", session_id_}}); }

bool AcpClient::steer(const std::vector<ContentBlock>& blocks, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!steerable_ || !in_turn_ || !reasons_.empty()) return false;
  lock.unlock();
  // Else an agent that has just finished would begin a turn of its own.
  const json::object meta{{"steering", json::object{{"idleBehavior", "promptRequired"}}}};
  json::object params{{"sessionId", session_id_}, {"prompt", prompt_content(blocks)}, {"_meta", meta}};
  const std::string outcome = string_at(process_.call("_session/steering", std::move(params), stop), "outcome");
  return outcome == "injected" || outcome == "startedNewTurn";
}

/// An agent that does not tell is taken to have finished once it has been quiet for a while, with no tool running.
bool AcpClient::has_come_to_rest() const {
  if (!alive()) return true;
  if (activity_) return activity_ != AgentActivity::working;
  const bool runs_tool = std::ranges::any_of(tool_calls_, [](const auto& call) { return !call.second.finished(); });
  const Clock::time_point heard = last_heard_;
  return !runs_tool && open_requests_ == 0 && heard < Clock::now() - rest_after_silence;
}

bool AcpClient::has_resumed() const {
  const std::lock_guard lock(mutex_);
  return resumed_;
}

void AcpClient::note_resumed(std::unique_lock<std::mutex>& lock) {
  if (in_turn_ || !prompted_ || std::exchange(resumed_, true)) return;
  lock.unlock();
  listener_.on_resumed();
  lock.lock();
}

void AcpClient::refuse_resumed_work() {
  if (has_resumed()) process_.kill();
}

void AcpClient::withdraw_questions() {
  std::unique_lock lock(mutex_);
  const std::stop_source questions = questions_;
  lock.unlock();
  questions.request_stop();
}

void AcpClient::report_silence() {
  if (open_requests_ > 0 || Clock::now() - options_.silence_notice < last_heard_.load()) return;
  last_heard_ = Clock::time_point::max();  // One notice for each silence.
  listener_.on_notice(
      fmt::format("{} has sent nothing for {}.", options_.name, counted(options_.silence_notice.count(), "second")),
      "It may be busy or hung. Ctrl-C in its chat cancels the turn; `banyan session stop` ends the agent.");
}

Peer::Options AcpClient::handlers() {
  return {.on_request = [this](const std::string& method, const json::value& params,
                               const std::stop_token& stop) { return on_request(method, params, stop); },
          .on_notification = std::bind_front(&AcpClient::on_notification, this),
          .on_junk = [this](std::string_view line) { on_junk(line); },
          .on_over_limit =
              [this](std::string_view cause) {
                listener_.on_notice(fmt::format("{} sent {}, which was refused", options_.name, cause), "");
              }};
}

/// Before the first prompt the session's id may be unknown, or being written.
bool AcpClient::is_about_another_session(const json::value& params) const {
  const std::string id = string_at(params, "sessionId");
  return prompted_ && !id.empty() && id != session_id_;
}

void AcpClient::on_notification(const std::string& method, const json::value& params) {
  last_heard_ = Clock::now();
  if (is_about_another_session(params)) return;
  if (const auto activity = activity_in(method, params)) on_activity(*activity);
  if (method == "session/update") on_update(params);
}

void AcpClient::on_activity(AgentActivity activity) {
  std::unique_lock lock(mutex_);
  const auto before = std::exchange(activity_, activity);
  changed_.notify_all();
  if (activity == AgentActivity::working && before != AgentActivity::working) note_resumed(lock);
}

void AcpClient::on_update(const json::value& params) {
  const json::value& update = member(params, "update");
  const std::string kind = string_at(update, "sessionUpdate");
  {
    const std::lock_guard lock(mutex_);
    if (kind == "available_commands_update") controls_.commands = commands_in(update);
    if (kind == "usage_update") merge_usage_update(usage_, update);
    if (kind == "current_mode_update" || kind == "config_option_update") merge_selectors(controls_, update);
  }
  if (!prompted_) return;
  const std::lock_guard in_order(report_mutex_);
  if (!hold_back(update)) report(update);
}

/// Between prompts, a new tool call means that the agent has resumed its work. Words alone may be the last of a turn.
bool AcpClient::hold_back(const json::value& update) {
  const std::string kind = string_at(update, "sessionUpdate");
  std::unique_lock lock(mutex_);
  const bool new_call = kind == "tool_call" && !tool_calls_.contains(string_at(update, "toolCallId"));
  if (activity_ ? activity_ == AgentActivity::working && (new_call || kind.starts_with("agent_")) : new_call) {
    note_resumed(lock);
  }
  if (!resumed_ || held_back_.size() >= most_held_back) return false;
  held_back_.push_back(update);
  return true;
}

void AcpClient::report(const json::value& update) {
  const std::string kind = string_at(update, "sessionUpdate");
  if (kind == "agent_message_chunk") listener_.on_text(content_text(member(update, "content")));
  if (kind == "agent_thought_chunk") listener_.on_thought(content_text(member(update, "content")));
  if (kind == "tool_call" || kind == "tool_call_update") on_tool_update(update);
  if (kind == "plan") listener_.on_plan(plan_in(update));
}

void AcpClient::on_tool_update(const json::value& update) {
  std::unique_lock lock(mutex_);
  ToolCall& known = tool_calls_[string_at(update, "toolCallId")];
  ToolCall before = known;
  merge_tool_call(known, update);
  const ToolCall call = known;
  lock.unlock();
  // A running call may repeat all of its output with each new line, so output alone is no news until it ends.
  if (!call.finished()) before.output = call.output;
  if (call != before) listener_.on_tool_call(call);
}

void AcpClient::on_junk(std::string_view line) {
  if (junk_reported_.exchange(true)) return;
  listener_.on_notice(fmt::format("{} printed text that is not part of the protocol: {}", options_.name,
                                  valid_utf8(utf8_prefix(line, 200))),
                      "Such lines are skipped, and only this first one is reported.");
}

json::value AcpClient::on_request(const std::string& method, const json::value& params, const std::stop_token& stop) {
  ++open_requests_;
  const ScopeExit answered([this] {
    last_heard_ = Clock::now();
    --open_requests_;
  });
  if (method == "session/request_permission") return on_permission_request(params, stop);
  if (method == "elicitation/create") return on_question(params, stop);
  try {
    if (options_.serves_files && method == "fs/read_text_file") return on_read_request(params);
    if (options_.serves_files && method == "fs/write_text_file") return on_write_request(params, stop);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::not_found) throw RpcError(acp_resource_not_found, error.what());
    if (error.kind() == ErrorKind::usage) throw RpcError(RpcError::invalid_params, error.what());
    throw;
  }
  throw RpcError::no_method(method);
}

json::value AcpClient::on_read_request(const json::value& params) {
  const auto first = std::max<std::int64_t>(1, integer_at(params, "line"));
  std::optional<std::uint64_t> count;
  if (member(params, "limit").is_number() && integer_at(params, "limit") >= 0) count = integer_at(params, "limit");
  return json::object{{"content", listener_.read_text_file(string_at(params, "path"), first, count)}};
}

json::value AcpClient::on_write_request(const json::value& params, const std::stop_token& stop) {
  wait_for_turn(stop);
  if (!member(params, "content").is_string()) throw RpcError(RpcError::invalid_params, "content must be a string");
  listener_.write_text_file(string_at(params, "path"), string_at(params, "content"));
  return json::object();
}

json::value AcpClient::on_permission_request(const json::value& params, const std::stop_token& stop) {
  if (!member(params, "options").is_array()) throw RpcError(RpcError::invalid_params, "options must be a list");
  const EitherStop withdrawn(stop, wait_for_turn(stop));
  const json::value& update = member(params, "toolCall");
  if (const auto fields = qwen_question_fields(update); !fields.empty()) {
    const QuestionReply given =
        listener_.ask_question(string_at(update, "toolCallId"), string_at(update, "title"), fields, withdrawn.token());
    json::object response = permission_response(given.action == QuestionReply::Action::accept ? "proceed_once" : "");
    response["answers"] = qwen_answers(given.values);
    return response;
  }
  // Some agents name the call by its id alone.
  std::unique_lock lock(mutex_);
  ToolCall& known = tool_calls_[string_at(update, "toolCallId")];
  merge_tool_call(known, update);
  const ToolCall call = known;
  lock.unlock();

  const PermissionReply reply = listener_.ask_permission(call, permission_options_in(params), withdrawn.token());
  if (!reply.reason.empty()) {
    lock.lock();
    reasons_.push_back(
        fmt::format("I rejected your request \"{}\", and it was not carried out. Go on with the task, "
                    "and heed my reason:\n\n{}",
                    call.title, reply.reason));
    const std::stop_source others = std::exchange(questions_, {});
    lock.unlock();
    send_cancel();
    others.request_stop();
  }
  return permission_response(reply.option);
}

json::value AcpClient::on_question(const json::value& params, const std::stop_token& stop) {
  if (string_at(params, "mode") != "form") throw RpcError(RpcError::invalid_params, "Banyan shows only forms");
  const auto fields = form_fields(member(params, "requestedSchema"));
  const EitherStop withdrawn(stop, wait_for_turn(stop));
  return form_response(fields, listener_.ask_question(string_at(params, "toolCallId"), string_at(params, "message"),
                                                      fields, withdrawn.token()));
}

/// Returns what stops when the turn's requests are withdrawn.
std::stop_token AcpClient::wait_for_turn(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  note_resumed(lock);
  changed_.wait(lock, stop, [this] { return !resumed_; });
  if (in_turn_) return questions_.get_token();
  const std::stop_source no_turn;
  no_turn.request_stop();
  return no_turn.get_token();
}

}  // namespace banyan
