#include "cli/agent_hook.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <map>

#include "agent/prompt_hooks.h"
#include "api/session/run_replies.h"
#include "base/text.h"
#include "base/time.h"
#include "daemon/connection.h"
#include "rpc/parse_message.h"
#include "rpc/rpc_error.h"

namespace banyan {
namespace {

/// With this, the agent drops the prompt or the tool call and shows stderr.
constexpr int status_that_blocks = 2;
constexpr int transcript_poll_ms = 100;
constexpr std::uintmax_t transcript_tail_bytes = 1 << 20;
constexpr int polls_for_each_question = 10;

/// What the event is to a run; empty if nothing.
std::string meaning_of_hook(const json::value& input) {
  static const std::map<std::string, std::string> meanings{
      {"UserPromptSubmit", "prompt"}, {"PreToolUse", "tool"},     {"Stop", "completed"},
      {"StopFailure", "failed"},      {"Interrupt", "cancelled"}, {"Notification", "cancelled"}};
  const auto found = meanings.find(string_at(input, "hook_event_name"));
  if (found == meanings.end()) return {};
  // A subagent works within its parent's prompt.
  return found->second == "tool" || string_at(input, "agent_id").empty() ? found->second : "";
}

bool marks_interruption(std::string_view line, const std::string& since) try {
  constexpr std::string_view mark = "[Request interrupted by user";
  if (line.find(mark) == std::string_view::npos) return false;
  const json::value entry = parse_message(line);
  return string_at(entry, "type") == "user" && string_at(entry, "timestamp") >= since &&
         std::ranges::any_of(array_at(member(entry, "message"), "content"),
                             [&](const json::value& part) { return string_at(part, "text").starts_with(mark); });
} catch (const Error&) {
  return false;  // It is being written, or was cut by the start of the tail.
}

/// By the entries' times rather than their places, since Claude writes them late and sometimes rewrites the file.
bool was_interrupted(const fs::path& transcript, std::uintmax_t size, const std::string& since) {
  const Fd file = open_file(transcript, O_RDONLY);
  lseek(file.get(), static_cast<off_t>(size - std::min(size, transcript_tail_bytes)), SEEK_SET);
  const std::string tail = read_all(file.get());
  return std::ranges::any_of(split(tail, '\n'), [&](std::string_view line) { return marks_interruption(line, since); });
}

/// Claude runs no hook when the user interrupts it or refuses a tool, and only notes that in its transcript.
/// Returns once the turn is over.
void follow_transcript(DaemonConnection& daemon, const std::string& run, const json::value& order) {
  const fs::path path = string_at(order, "path");
  const std::int64_t turn = integer_at(order, "turn");
  std::uintmax_t seen = 0;
  while (daemon.call("run.prompt", {{"run", run}}).data == turn) {
    for (int poll = 0; poll < polls_for_each_question; ++poll) {
      wait_readable({}, transcript_poll_ms);
      std::error_code absent;
      const std::uintmax_t size = fs::file_size(path, absent);
      if (absent || std::exchange(seen, size) == size || !was_interrupted(path, size, string_at(order, "since")))
        continue;
      daemon.call("run.hook", {{"run", run}, {"event", "cancelled"}, {"turn", turn}});
      return;
    }
  }
}

void start_follower(const std::string& run, const fs::path& transcript, std::int64_t turn, Timestamp since) {
  // As JavaScript writes a time.
  const std::string time = fmt::format("{:.19}.{:03}Z", iso_time(since), since % 1000);
  const json::object order{{"path", transcript.native()}, {"since", time}, {"turn", turn}};
  const Command command{
      {own_executable(), std::string(hook_argument), run, std::string(follow_argument), json::serialize(order)},
      "/",
      Caller::current().env};
  const Process follower(command, {.detached = true});
}

void print_hook_answer(const std::vector<std::string>& for_user, const std::vector<std::string>& for_model) {
  json::object answer;
  if (!for_user.empty()) answer["systemMessage"] = "Banyan: " + join(for_user, "\n");
  if (!for_model.empty()) {
    answer["hookSpecificOutput"] = {{"hookEventName", "UserPromptSubmit"},
                                    {"additionalContext", join(for_model, "\n")}};
  }
  if (!answer.empty()) write_all(STDOUT_FILENO, public_json(answer) + '\n');
}

int report_event(DaemonConnection& daemon, const std::string& run, bool follows) {
  const Timestamp started = now();
  const json::value input = parse_message(read_all(STDIN_FILENO));
  const std::string event = meaning_of_hook(input);
  if (event.empty()) return 0;
  const std::string text = string_at(input, event == "prompt" ? "prompt" : "last_assistant_message");
  HookAnswer answer;
  try {
    answer = daemon.result_of<HookAnswer>("run.hook", {{"run", run}, {"event", event}, {"text", text}});
  } catch (const Error& error) {
    if (dynamic_cast<const RpcError*>(&error) != nullptr) {
      write_all(STDERR_FILENO, describe(error));
      return event == "prompt" || event == "tool" ? status_that_blocks : 1;
    }
    // A run outlives its daemon, and its open turn then takes all that follows.
    if (event == "prompt") print_hook_answer({"its daemon has ended, so the rest of this run is one turn."}, {});
    return 0;
  }
  if (const std::int64_t turn = answer.opened.value_or(0); follows && turn != 0) {
    start_follower(run, string_at(input, "transcript_path"), turn, started);
  }
  print_hook_answer(answer.notices.value_or(Strings()), answer.notes.value_or(Strings()));
  return 0;
}

}  // namespace

int run_agent_hook(const std::vector<std::string>& arguments) noexcept try {
  (void)std::signal(SIGPIPE, SIG_IGN);
  DaemonConnection daemon(Caller::current(), {}, {});
  if (!daemon.bound_to_session() || arguments.empty()) throw Error(ErrorKind::usage, "this hook is for `banyan run`");
  if (arguments.size() < 3) return report_event(daemon, arguments[0], arguments.size() == 2);
  follow_transcript(daemon, arguments[0], parse_json(arguments[2]));
  return 0;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "banyan: %s\n", error.what());
  return 1;
}

}  // namespace banyan
