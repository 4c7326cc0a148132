#pragma once

#include <condition_variable>
#include <thread>

#include "base/enums.h"
#include "commands/output_log.h"
#include "os/process_tree.h"
#include "session/session.h"
#include "session/temporary_files.h"
#include "signing/signing_service.h"

namespace banyan {

struct ShellRequest {
  std::string command;
  fs::path cwd;
  std::optional<std::chrono::seconds> timeout;
  /// Is given all of the output, on another thread, until the command has ended. Must not throw.
  std::function<void(std::string_view)> on_output;
};

BOOST_DEFINE_ENUM_CLASS(Ending, running, exited, timed_out, stopped);

inline std::string_view name_of(Ending ending) {
  return ending == Ending::timed_out ? "timed out" : boost::describe::enum_to_string(ending, "");
}

/// A shell command in the session's sandbox, with stdout and stderr in one log. What it starts ends with it.
class ShellCommand {
 public:
  struct Report {
    Ending ending = Ending::running;
    int status = 0;
    std::string output;

    bool succeeded() const { return ending == Ending::exited && status == 0; }
    std::optional<int> exit_status() const { return ending == Ending::exited ? std::optional(status) : std::nullopt; }
  };

  ShellCommand(Session& session, ShellRequest request);
  ~ShellCommand();

  const ShellRequest& request() const { return request_; }
  Ending ending() const;

  /// Returns when it has ended, the time is up or the token stops.
  void wait(std::chrono::milliseconds limit, const std::stop_token& stop) const;
  /// These two end it; `stop` returns when its processes are gone.
  void request_stop() const { stopping_.raise(); }
  void stop() const;

  /// With the output since the last report.
  Report take_report();

  /// Waits until it ends, and reports. If the token stops first, ends it and throws.
  Report finish(const std::stop_token& cancel);

 private:
  void wait_for_end() const;
  void watch();
  Ending follow_output();
  bool take_output();

  ShellRequest request_;
  std::shared_ptr<TemporaryFiles> temporary_files_;
  std::optional<SigningService> signer_;
  Pipe output_;
  std::optional<ProcessTree> tree_;
  Wakeup stopping_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any ended_;
  OutputLog log_;
  Ending ending_ = Ending::running;
  int status_ = 0;
  std::jthread watcher_;
};

/// The shell commands of a session.
class Commands : public SessionPart {
 public:
  static constexpr std::size_t background_limit = 16;  // that run at once
  using Background = std::map<std::int64_t, std::shared_ptr<ShellCommand>>;

  explicit Commands(Session& session) : session_(session) {}

  /// It ends when the caller lets go of it, or the session stops.
  std::shared_ptr<ShellCommand> start(ShellRequest request);
  /// The session keeps it, under the id that is returned.
  std::int64_t start_in_background(ShellRequest request);

  Background background() const;
  /// Throws if there is none.
  std::shared_ptr<ShellCommand> in_background(std::int64_t id) const;

  bool busy() const override;
  void stop() override;

 private:
  Session& session_;
  std::mutex starting_;  // held while a background command is counted and started
  mutable std::mutex mutex_;
  bool stopped_ = false;
  std::vector<std::weak_ptr<ShellCommand>> started_;
  Background background_;
};

}  // namespace banyan
