#pragma once

#include <condition_variable>
#include <stop_token>

#include "agent/launch.h"
#include "base/ids.h"
#include "network/networks.h"
#include "run/prompt_turns.h"
#include "session/session.h"
#include "session/temporary_files.h"
#include "signing/signing_service.h"
#include "turn/settle_watch.h"
#include "turn/turn.h"

namespace banyan {

/// The launch directory if the sandbox holds it, else the active project.
fs::path starting_directory(const Scope& scope, const Caller& caller);

class Run;

/// The `banyan run`s of a session. Their clients own the processes, and end them when told to.
class Runs : public SessionPart {
 public:
  explicit Runs(Session& /*session*/) {}

  void enter();
  void leave();

  /// So that its client can end it. A connection has one run, which lasts no longer than it does.
  void remember(const void* connection, std::weak_ptr<Run> run);
  std::shared_ptr<Run> of(const void* connection) const;

  /// For an agent's hook. Null if it has ended.
  std::shared_ptr<Run> with_id(const std::string& id) const;

  /// True once the session stops; false if the token does first.
  bool wait_for_stop(const std::stop_token& stop);

  int count() const;
  bool busy() const override { return count() > 0; }
  bool edits() const override;
  void stop() override;

 private:
  std::vector<std::shared_ptr<Run>> all() const;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  int count_ = 0;
  bool stopped_ = false;
  std::map<const void*, std::weak_ptr<Run>> by_connection_;
};

/// One `banyan run`. Its turn ends with `finish`, or when this is destroyed after its client has gone, however that
/// came about. A run is one turn until it has become long; from then on each burst of changes is one. From an agent's
/// first prompt on, each prompt is.
class Run {
 public:
  /// `attended` says that its client can ask the user about a host.
  Run(std::shared_ptr<Session> session, bool attended, pid_t client);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  const std::string& id() const { return id_; }

  /// What the client is to start. With `terminal`, its stdin is a new terminal, which it takes control of.
  Command plan(std::vector<std::string> argv, const Caller& caller, bool terminal);
  /// The same command, for the files as they are now.
  Command plan_again() const { return confine_(); }
  const std::vector<std::string>& warnings() const { return warnings_; }

  std::vector<std::string> refused_hosts() const { return network_.refusals(); }

  /// Before the command starts. Throws `CheckpointFailure`.
  const Turn& begin_turn(const std::string& title);
  /// A command that had to be interrupted is mostly a server, beside which the user has worked.
  ChangeSummary finish(bool interrupted);

  /// Whether it is a shell at its prompt, or an agent between two of the user's.
  bool waits_for_user();

  /// Has a prompt's turn begin. Throws as `PromptTurns::begin` does.
  void begin_prompt(const std::string& text);
  /// Does nothing before the first prompt, or once the run has finished.
  void with_prompts(const std::function<void(PromptTurns&)>& work);

 private:
  const std::string id_ = new_id('r');
  std::shared_ptr<Session> session_;
  const pid_t client_;
  std::atomic<bool> is_shell_ = false;
  std::shared_ptr<TemporaryFiles> temporary_files_;
  fs::path tool_socket_;
  std::shared_ptr<Runs> runs_;
  std::unique_ptr<SigningService> signer_;
  NetworkWatch network_;
  AgentLaunch launch_;
  std::vector<std::string> warnings_;  // of the sandbox and the agent
  std::function<Command()> confine_;
  std::mutex turns_mutex_;
  bool finished_ = false;
  std::optional<Turn> turn_;
  std::optional<PromptTurns> prompts_;
  std::optional<SettleWatch> watch_;
};

}  // namespace banyan
