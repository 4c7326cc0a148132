#include "cli/host_question.h"

#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "base/thread.h"
#include "cli/output.h"
#include "os/console.h"

namespace banyan {

std::string host_choices(bool has_workspace) {
  return std::string("Allow? y once, s for this session, ") + (has_workspace ? "w for the workspace, " : "") + "n no: ";
}

bool answer_host_question(DaemonConnection& daemon, const std::string& id, std::string_view typed, bool has_workspace) {
  json::object arguments{{"id", id}};
  if (typed == "s" || typed == "session") arguments["for_session"] = true;
  if (has_workspace && (typed == "w" || typed == "workspace")) arguments["always"] = true;
  const auto allow = arguments.size() > 1 ? std::optional(true) : yes_or_no(typed);
  if (allow) daemon.call(*allow ? "inbox.approve" : "inbox.reject", arguments);
  return allow.has_value();
}

RunQuestions::RunQuestions(DaemonConnection& daemon)
    : daemon_(daemon), follower_(start_thread([this](const std::stop_token& stop) { follow(stop); })) {}

void RunQuestions::follow(const std::stop_token& stop) {
  json::array seen;
  for (bool following = true; following && !stop.stop_requested();) {
    std::vector<RunQuestion> waiting;
    try {
      waiting = daemon_.result_of<std::vector<RunQuestion>>("run.questions", json::object{{"seen", seen}}, stop);
    } catch (const Error&) {
      following = false;  // The run says what became of its daemon.
    }
    seen.clear();
    for (const RunQuestion& question : waiting) seen.emplace_back(question.id);
    const std::lock_guard lock(mutex_);
    waiting_ = std::move(waiting);
    if (wait_readable({changed_.read_end.get()}, 0) < 0) write_all(changed_.write_end.get(), "!");
  }
}

std::optional<RunQuestion> RunQuestions::first_waiting() {
  const std::lock_guard lock(mutex_);
  if (char mark = 0; wait_readable({changed_.read_end.get()}, 0) == 0) read_some(changed_.read_end.get(), {&mark, 1});
  return waiting_.empty() ? std::nullopt : std::optional(waiting_.front());
}

void RunQuestions::ask(int command_ended, int signalled) {
  std::string posed;
  while (const auto question = first_waiting()) {
    if (std::exchange(posed, question->id) != question->id) {
      discard_typeahead();
      // The command may have left the terminal in any colour.
      write_all(STDERR_FILENO, "\033[0m\nPermission needed: " + printable(question->title) + '\n' +
                                   host_choices(question->has_workspace));
    }
    const int ready = wait_readable({command_ended, signalled, changed_.read_end.get(), STDIN_FILENO});
    if (ready == 2) continue;
    if (ready != 3) {
      // Asked again once the signal has been passed on.
      write_all(changed_.write_end.get(), "!");
      return;
    }
    try {
      if (answer_host_question(daemon_, posed, read_typed_line().value_or("n"), question->has_workspace)) return;
      write_all(STDERR_FILENO, host_choices(question->has_workspace));
    } catch (const Error& error) {
      return print_notice(describe(error));
    }
  }
  if (!posed.empty()) print_notice("\nThe question was answered elsewhere, or withdrawn.");
}

}  // namespace banyan
