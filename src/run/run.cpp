#include "run/run.h"

#include "agent/prompt_hooks.h"
#include "base/error.h"
#include "base/thread.h"
#include "commands/commands.h"
#include "os/shell_state.h"
#include "scope/mainlines.h"
#include "session/session.h"
#include "turn/captured_scope.h"
#include "turn/unheld.h"

namespace banyan {
namespace {

/// A client that is suspended cannot answer. It ends its command when it wakes.
constexpr std::chrono::seconds run_stop_limit{10};

}  // namespace

fs::path starting_directory(const Scope& scope, const Caller& caller) {
  const bool in_boundary = scope.boundary.has_relative_path() && is_within(caller.cwd, scope.boundary);
  return in_boundary || is_in_reach(scope, caller.cwd) ? caller.cwd : scope.active().path;
}

void Runs::enter() {
  const std::lock_guard lock(mutex_);
  ++count_;
}

void Runs::leave() {
  const std::lock_guard lock(mutex_);
  --count_;
  changed_.notify_all();
}

void Runs::remember(const void* connection, std::weak_ptr<Run> run) {
  const std::lock_guard lock(mutex_);
  std::erase_if(by_connection_, [](const auto& entry) { return entry.second.expired(); });
  by_connection_[connection] = std::move(run);
}

std::shared_ptr<Run> Runs::of(const void* connection) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_connection_.find(connection);
  return found != by_connection_.end() ? found->second.lock() : nullptr;
}

std::vector<std::shared_ptr<Run>> Runs::all() const {
  // A copy, since the last holder of a run takes the mutex as it lets go.
  std::unique_lock lock(mutex_);
  const auto runs = by_connection_;
  lock.unlock();
  std::vector<std::shared_ptr<Run>> live;
  for (const auto& [connection, held] : runs) {
    if (auto run = held.lock()) live.push_back(std::move(run));
  }
  return live;
}

std::shared_ptr<Run> Runs::with_id(const std::string& id) const {
  const auto runs = all();
  const auto found = std::ranges::find(runs, id, &Run::id);
  return found != runs.end() ? *found : nullptr;
}

bool Runs::edits() const { return std::ranges::count_if(all(), &Run::waits_for_user) < count(); }

bool Runs::wait_for_stop(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  return changed_.wait(lock, stop, [&] { return stopped_; });
}

int Runs::count() const {
  const std::lock_guard lock(mutex_);
  return count_;
}

void Runs::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, run_stop_limit, [&] { return count_ == 0; });
}

Run::Run(std::shared_ptr<Session> session, bool attended, pid_t client)
    : session_(std::move(session)),
      client_(client),
      temporary_files_(session_->part<TemporaryFiles>()),
      tool_socket_(session_->tool_socket()),
      runs_(session_->part<Runs>()),
      network_(*session_, Audience{.answers = attended}) {
  runs_->enter();
}

Run::~Run() {
  finish(true);
  runs_->leave();
}

const Turn& Run::begin_turn(const std::string& title) {
  const auto work = session_->begin_work();
  const Timestamp long_from = now() + (1000 * checkpoint_setting(session_->settings(), "long_run"));
  Turn& turn = turn_.emplace(*session_, TurnStart{TurnKind::run, title});
  if (turn.id() == 0) return turn;
  watch_.emplace(*session_, [this, &turn, long_from, label = turn_title(title), unsplit = false](bool changed) mutable {
    const std::lock_guard lock(turns_mutex_);
    unsplit = unsplit || changed;
    if (prompts_) {
      if (changed) prompts_->settle();
    } else if (unsplit && now() >= long_from) {
      turn.split();
      unsplit = false;
    } else if (changed) {
      save_settled_files(*session_, label);
    }
  });
  return turn;
}

ChangeSummary Run::finish(bool interrupted) {
  watch_.reset();
  const std::lock_guard lock(turns_mutex_);
  if (std::exchange(finished_, true)) return {};
  // So that a remote which the user adds right afterwards is the user's.
  const bool is_last_process = runs_->count() == 1 && !session_->existing_part<Commands>();
  if (session_->record().kind == SessionKind::run && is_last_process) {
    run_and_log_failure([&] { session_->host().networks.remote_origins().close(session_->id()); });
  }
  if (prompts_) return prompts_->finish();
  if (turn_ && interrupted) turn_->mark_unsure();
  return turn_ ? turn_->finish() : ChangeSummary();
}

bool Run::waits_for_user() {
  const std::lock_guard lock(turns_mutex_);
  if (is_shell_) return shell_waits_at_prompt(client_);
  return prompts_ && prompts_->open_prompt() == 0;
}

void Run::begin_prompt(const std::string& text) {
  const auto work = session_->begin_work();
  const std::lock_guard lock(turns_mutex_);
  if (finished_ || !turn_ || turn_->id() == 0) return;
  if (prompts_) return prompts_->begin(text);
  prompts_.emplace(*session_, *turn_, text);
}

void Run::with_prompts(const std::function<void(PromptTurns&)>& work) {
  const std::lock_guard lock(turns_mutex_);
  if (prompts_ && !finished_) work(*prompts_);
}

Command Run::plan(std::vector<std::string> argv, const Caller& caller, bool terminal) {
  is_shell_ = terminal && starts_interactive_shell(argv);
  SandboxPolicy policy = session_->for_agent().sandbox_policy();
  protect_unheld(policy, *session_);
  policy.caller = caller;
  policy.session_socket = tool_socket_;
  policy.temporary_directory = temporary_files_->directory();
  const auto hooks = prompt_hook_arguments(argv, id_, policy);
  argv.insert(argv.begin() + 1, hooks.begin(), hooks.end());
  launch_ = plan_run(session_->host().agents,
                     {std::move(argv), starting_directory(policy.scope, caller), caller.env, caller.umask}, policy);
  policy.grants.insert(policy.grants.end(), launch_.grants.begin(), launch_.grants.end());
  policy.own_variables = launch_.own_variables;
  admit_agent(*session_, launch_.hosts, policy);
  Command command = launch_.command;
  // The terminal is taken inside the sandbox, or Ctrl-C would kill the sandbox, and everything in it.
  policy.own_session = terminal ? OwnSession::with_terminal : OwnSession::yes;
  command.env["PWD"] = command.cwd;
  signer_ = std::make_unique<SigningService>(policy, session_->host().baselines);
  signer_->admit(policy, command.env);
  confine_ = [command, policy] { return confine(command, policy); };
  Command confined = confine(std::move(command), policy, &warnings_);
  std::ranges::copy(launch_.warnings, std::back_inserter(warnings_));
  return confined;
}

}  // namespace banyan
