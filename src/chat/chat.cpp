#include "chat/chat.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/pause.h"
#include "base/text.h"
#include "base/thread.h"
#include "chat/chat_record.h"
#include "chat/conversation.h"
#include "chat/host_questions.h"
#include "chat/mentions.h"
#include "chat/prompt.h"
#include "commands/commands.h"
#include "repository/sibling_links.h"
#include "session/session.h"
#include "store/database.h"
#include "turn/turn.h"

namespace banyan {
namespace {

Event cut_off_end() { return {.text = "The turn was cut off before it finished.", .outcome = EventOutcome::cut_off}; }

Event end_for_stop_reason(const std::string& reason) {
  if (reason == "end_turn") return {.outcome = EventOutcome::completed};
  if (reason == "cancelled") return {.text = "The turn was cancelled.", .outcome = EventOutcome::cancelled};
  const std::map<std::string, std::string> explanations{
      {"max_tokens", "the agent stopped at its token limit"},
      {"max_turn_requests", "the agent stopped at its limit of requests for one turn"},
      {"refusal", "the agent refused to go on"}};
  const auto known = explanations.find(reason);
  return {.text = known != explanations.end() ? known->second : fmt::format("the agent stopped early: \"{}\"", reason),
          .outcome = EventOutcome::failed};
}

/// An agent that is refused usually ends its turn politely, which a script must not take for success.
Event end_for_unasked(const Unasked& unasked, const std::string& session) {
  return {.text = fmt::format("the work may be unfinished: {} had to be rejected, with no terminal to ask on",
                              counted(unasked.count, "permission request")),
          .hint = fmt::format("To grant them, run `banyan chat -s {} --approve {} -p \"Go on\"`. To answer each one, "
                              "use a terminal, or pass `--inbox` and see `banyan inbox`.",
                              session, unasked.approval),
          .outcome = EventOutcome::failed};
}

ChosenOptions still_in_force(ChosenOptions chosen, const AgentControls& controls) {
  std::erase_if(chosen, [&](const auto& choice) {
    const AgentOption* option = controls.option(choice.first);
    return option == nullptr || option->current != choice.second;
  });
  return chosen;
}

}  // namespace

Chat::Chat(Session& session)
    : session_(session),
      details_(session.host().database, session.id()),
      transcript_(session.host().database, session.id(), [this](const Event& event) { announcer_.note(event); }) {
  transcript_.end_turn(cut_off_end());
}

Chat::~Chat() { Chat::stop(); }

void Chat::use_agent(const std::string& agent) {
  require_idle();
  const std::lock_guard lock(agent_mutex_);
  conversation_.reset();
  Database& database = session_.host().database;
  if (load_chat_record(database, session_.id()).agent == agent) return;
  details_.set_options({});
  save_chat_record(database, session_.id(), {agent});
}

void Chat::release_agent() {
  if (turn_running()) return;
  const std::lock_guard lock(agent_mutex_);
  conversation_.reset();
}

std::shared_ptr<Conversation> Chat::ready_conversation(Approval approval, const std::stop_token& stop) {
  const std::stop_source either;
  const std::stop_callback by_caller(stop, [&] { either.request_stop(); });
  const std::stop_callback by_session(stopping_.get_token(), [&] { either.request_stop(); });
  const std::lock_guard lock(agent_mutex_);
  throw_if_stopped(either.get_token());
  if (conversation_ && conversation_->alive() && conversation_->approval() == approval &&
      conversation_->has_current_grants() && conversation_->protects_what_it_must()) {
    return conversation_;
  }

  conversation_.reset();
  auto started = std::make_shared<Conversation>(reach_, transcript_, permissions_, approval, either.get_token());
  started->when_resumed([this, resumed = std::weak_ptr(started)] {
    const std::lock_guard resuming(resumer_mutex_);
    if (stopping_.stop_requested()) return;
    // The new thread waits for the one before it, which the wire's thread must not.
    resumer_ = start_thread([this, resumed, before = std::move(resumer_)](const std::stop_token& ended) mutable {
      before = {};
      begin_resumed_turn(resumed, ended);
    });
  });
  select_again(*started, either.get_token());
  return conversation_ = started;
}

void Chat::select_again(Conversation& started, const std::stop_token& stop) {
  ChosenOptions chosen = details_.options();
  std::vector<std::pair<std::string, std::string>> in_order(chosen.begin(), chosen.end());
  // The model decides which other options there are.
  std::ranges::stable_partition(in_order, [](const auto& choice) { return choice.first == "model"; });
  for (const auto& [option, id] : in_order) {
    try {
      started.select(option, id, stop);
    } catch (const Error& cause) {
      // A choice that the agent no longer offers would fail every later start.
      if (cause.kind() != ErrorKind::not_found) throw;
      chosen.erase(option);
      details_.set_options(chosen);
      throw;
    }
  }
}

/// During a turn it is never started anew.
std::shared_ptr<Conversation> Chat::conversation_to_control(Approval approval, const std::stop_token& stop) {
  if (turn_running()) {
    const std::lock_guard lock(agent_mutex_);
    if (conversation_ && conversation_->alive()) return conversation_;
  }
  require_idle();
  return ready_conversation(approval, stop);
}

AgentControls Chat::controls(Approval approval, const std::stop_token& stop) {
  return conversation_to_control(approval, stop)->controls();
}

void Chat::select(const std::string& option, const std::string& id, Approval approval, const std::stop_token& stop) {
  const auto conversation = conversation_to_control(approval, stop);
  conversation->select(option, id, stop);
  const AgentControls controls = conversation->controls();
  session_.host().database.transaction([&] {
    ChosenOptions chosen = still_in_force(details_.options(), controls);
    if (const AgentOption* now_set = controls.option(option)) chosen[controls.common_name(*now_set)] = now_set->current;
    details_.set_options(chosen);
  });
}

std::optional<Chat::RunningAgent> Chat::running_agent() {
  const std::unique_lock lock(agent_mutex_, std::try_to_lock);
  if (!lock || !conversation_ || !conversation_->alive()) return std::nullopt;
  return RunningAgent{conversation_->approval(), conversation_->controls(), conversation_->usage(),
                      conversation_->can_steer()};
}

const SessionScope& Chat::visible_to_agent() {
  const std::unique_lock lock(agent_mutex_, std::try_to_lock);
  return lock && conversation_ ? conversation_->visible() : static_cast<const SessionScope&>(session_);
}

void Chat::require_idle() const {
  const std::lock_guard lock(turn_mutex_);
  if (stopping_.stop_requested()) throw Error(ErrorKind::refused, "the session is being stopped", "Try again.");
  if (!turn_running_) return;
  throw Error(ErrorKind::refused, fmt::format("session {} is in the middle of a turn", session_.id()),
              fmt::format("Follow it with `banyan session attach {0}`, or end it with `banyan session stop {0}`.",
                          session_.id()));
}

void Chat::begin_turn(std::string text, const PermissionPolicy& policy, PromptFraming framing,
                      const std::function<void()>& on_begun) {
  require_valid_prompt(text);
  if (!framing.literal) {
    const SessionScope& visible = visible_to_agent();
    framing.mentions = resolve_mentions(visible, text);
    framing.mentions_narrowed = &visible != &session_;
  }
  require_idle();
  const auto work = session_.begin_work();
  const std::vector<std::string> relinked = keep_siblings_linked(session_);
  auto turn = std::make_unique<Turn>(session_, TurnStart{TurnKind::chat, text});  // can take seconds, so unlocked
  std::vector<std::string> notices = background_.end();
  notices.insert(notices.end(), relinked.begin(), relinked.end());
  notices.insert(notices.end(), turn->notices().begin(), turn->notices().end());
  const std::lock_guard lock(turn_mutex_);
  require_idle();
  permissions_.set_policy(policy);
  transcript_.end_turn(cut_off_end());
  session_.host().database.transaction([&] {
    if (on_begun) on_begun();
    transcript_.append({.type = EventType::prompt,
                        .text = text,
                        .images = framing.images,
                        .turn = turn->id(),
                        .resumed = framing.resumed});
  });
  if (!framing.news.empty()) transcript_.append({.type = EventType::notice, .text = std::string(trim(framing.news))});
  for (const std::string& notice : notices) transcript_.append({.type = EventType::notice, .text = notice});
  turn_ = start_thread([this, turn = std::move(turn), text = std::move(text), framing = std::move(framing),
                        policy](const std::stop_token& cancel) {
    try {
      run_turn(*turn, text, framing, policy, cancel);
    } catch (const std::exception& error) {
      turn->finish();
      end_turn({.text = error.what(), .hint = hint_of(error), .outcome = EventOutcome::failed}, {});
    }
  });
  turn_running_ = true;
}

/// The whole of a turn. What must happen before the agent acts, or after it has, belongs here.
void Chat::run_turn(Turn& turn, const std::string& text, const PromptFraming& framing, const PermissionPolicy& policy,
                    const std::stop_token& cancel) {
  std::optional<Error> stale;
  std::jthread watch = start_thread([&](const std::stop_token& turn_over) { stale = cancel_when_stale(turn_over); });
  std::optional<NetworkWatch> network(std::in_place, session_, chat_audience(session_, transcript_, policy.attended));
  Event end = converse(text, framing, policy.approval, cancel);
  network.reset();
  watch = {};
  // Codex takes a rejection for a cancellation.
  const bool ended_by_itself =
      end.outcome == EventOutcome::completed || (end.outcome == EventOutcome::cancelled && !cancel.stop_requested());
  if (const Unasked unasked = permissions_.unasked(); unasked.count > 0 && ended_by_itself) {
    end = end_for_unasked(unasked, session_.id());
  }
  if (stale) end = {.text = stale->what(), .hint = stale->hint(), .outcome = EventOutcome::failed};
  if (stopping_.stop_requested() && end.outcome != EventOutcome::completed) end = cut_off_end();
  close_accounts(end);
  guard_what_is_left_running();
  const ChangeSummary summary = turn.finish();
  // Without checkpoints there is no summary to carry them.
  if (turn.id() == 0) return end_turn(std::move(end), summary.notices);
  end.changes = json_view(summary);
  end_turn(std::move(end), {});
}

/// Stores what the turn used, and lets go of the choices that it changed, as by leaving a mode for planning.
void Chat::close_accounts(Event& end) {
  const std::lock_guard lock(agent_mutex_);
  if (!conversation_) return;
  if (TokenUsage usage = conversation_->take_usage(); !usage.empty()) end.usage = std::move(usage);
  details_.set_options(still_in_force(details_.options(), conversation_->controls()));
}

void Chat::rewind(std::int64_t seq, bool files_kept) {
  release_agent();
  const std::lock_guard lock(turn_mutex_);
  require_idle();
  SessionHost& host = session_.host();
  const std::string& id = session_.id();
  host.database.transaction([&] {
    save_chat_record(host.database, id, {load_chat_record(host.database, id).agent});
    restart_usage(host.database, id);
    // They quote the prompts that it is to forget.
    host.turns.drop_notes(id, host.turns.notes(id).size());
    if (files_kept) host.turns.add_note(id, "Files may differ from what this conversation says. Read them anew.");
    details_.set_unseen(Attention::idle);
    transcript_.append(
        {.type = EventType::rewind,
         .text = fmt::format("Went back to before \"{}\"{}. The agent is given the transcript up to there.",
                             turn_title(transcript_.page_after(seq - 1, 1).at(0).text),
                             files_kept ? ", and kept later changes to the files" : ""),
         .to = seq});
  });
}

void Chat::tell(const std::string& text, const std::string& hint) {
  transcript_.append({.type = EventType::notice, .text = text, .hint = hint});
}

/// The last turn may still be taking its checkpoint, and a prompt that comes first takes the work over.
void Chat::begin_resumed_turn(const std::weak_ptr<Conversation>& resumed, const std::stop_token& stop) {
  do {
    const auto conversation = resumed.lock();
    if (!conversation || !conversation->has_resumed()) return;
    if (turn_running()) continue;
    try {
      return begin_turn("The agent went on by itself.", permissions_.policy(), {.literal = true, .resumed = true});
    } catch (const Error& error) {
      if (turn_running() || stopped()) continue;
      conversation->refuse_resumed_work();
      return transcript_.append(
          {.type = EventType::notice,
           .text = fmt::format("The agent went on by itself, and was stopped as no turn could begin: {}", error.what()),
           .hint = error.hint()});
    }
  } while (pause_for(std::chrono::milliseconds(20), stop));
}

void Chat::guard_what_is_left_running() {
  std::weak_ptr<Conversation> with_processes;
  {
    const std::lock_guard lock(agent_mutex_);
    if (conversation_ && conversation_->has_started_processes()) with_processes = conversation_;
  }
  background_.begin([this, with_processes] {
    const auto commands = session_.existing_part<Commands>();
    return !with_processes.expired() || (commands && commands->busy()) || reach_.busy();
  });
}

/// The tools refuse a stale session by themselves, but the agent's own would go on working.
std::optional<Error> Chat::cancel_when_stale(const std::stop_token& turn_over) {
  try {
    while (pause_for(std::chrono::seconds(1), turn_over)) session_.require_fresh();
  } catch (const Error& cause) {
    cancel_turn();
    return cause;
  }
  return std::nullopt;
}

Event Chat::converse(const std::string& text, const PromptFraming& framing, Approval approval,
                     const std::stop_token& cancel) {
  bool prompted = false;
  try {
    const auto conversation = ready_conversation(approval, cancel);
    if (cancel.stop_requested()) return end_for_stop_reason("cancelled");
    prompted = true;
    const std::string reason = conversation->prompt(text, framing, cancel);
    return end_for_stop_reason(cancel.stop_requested() ? "cancelled" : reason);
  } catch (const Error& error) {
    if (cancel.stop_requested() && !prompted) return end_for_stop_reason("cancelled");
    return {.text = error.what(),
            .hint = error.hint(),
            .outcome = cancel.stop_requested() ? EventOutcome::cancelled : EventOutcome::failed};
  } catch (const std::exception& error) {
    return {.text = error.what(), .outcome = EventOutcome::failed};
  }
}

void Chat::end_turn(Event end, const std::vector<std::string>& notices) {
  // Under the lock, so that a client that reads the end can begin the next turn.
  const std::lock_guard lock(turn_mutex_);
  turn_running_ = false;
  try {
    for (const std::string& notice : notices) transcript_.append({.type = EventType::notice, .text = notice});
    transcript_.end_turn(std::move(end));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The store is full or broken. Clients report a turn that stops without an end, and the next one marks it.
  }
}

bool Chat::steer(const std::string& text, const std::vector<PromptImage>& images, const std::stop_token& stop) {
  if (!turn_running()) return false;
  std::unique_lock lock(agent_mutex_, std::try_to_lock);
  const auto conversation = lock ? conversation_ : nullptr;
  if (!conversation) return false;
  lock.unlock();
  if (!conversation->steer(text, images, stop)) return false;
  transcript_.append({.type = EventType::steer, .text = text, .images = images});
  return true;
}

void Chat::cancel_turn() {
  const std::lock_guard lock(turn_mutex_);
  turn_.request_stop();
}

bool Chat::turn_running() const {
  const std::lock_guard lock(turn_mutex_);
  return turn_running_;
}

bool Chat::busy() const { return turn_running() || reach_.busy() || announcer_.busy(); }

void Chat::stop() {
  stopping_.request_stop();
  std::unique_lock resumer_lock(resumer_mutex_);
  std::jthread resumer = std::move(resumer_);
  resumer_lock.unlock();
  resumer = {};
  std::unique_lock turn_lock(turn_mutex_);
  std::jthread turn = std::move(turn_);
  turn_lock.unlock();
  turn = {};  // cancels it and waits

  const std::lock_guard lock(agent_mutex_);
  conversation_.reset();
  reach_.stop();
  background_.end();
}

}  // namespace banyan
