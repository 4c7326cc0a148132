#pragma once

#include <mutex>
#include <thread>

#include "api/session/run_replies.h"
#include "daemon/connection.h"
#include "os/foreground.h"

// Asking on the terminal whether a session may reach a host.
namespace banyan {

std::string host_choices(bool has_workspace);

/// Sends what was typed to the inbox. False if it is none of the choices. Throws if the question no longer waits.
bool answer_host_question(DaemonConnection& daemon, const std::string& id, std::string_view typed, bool has_workspace);

/// The questions of a `banyan run`, put to the user while the command runs.
class RunQuestions {
 public:
  explicit RunQuestions(DaemonConnection& daemon);

  Interjection interjection() { return {changed_.read_end.get(), std::bind_front(&RunQuestions::ask, this)}; }

 private:
  void follow(const std::stop_token& stop);
  std::optional<RunQuestion> first_waiting();
  void ask(int command_ended, int signalled);

  DaemonConnection& daemon_;
  Pipe changed_ = make_pipe();
  std::mutex mutex_;
  std::vector<RunQuestion> waiting_;
  std::jthread follower_;
};

}  // namespace banyan
