#include "api/turn_guard.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/shared_arguments.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "chat/chat_record.h"
#include "turn/open_turn.h"
#include "turn/tool_turns.h"

namespace banyan {
namespace {

Error with_ways_out(Request& request, const SessionScope& session, const Error& failure) {
  const bool known_to_user = request.named_session() != nullptr;
  const std::string way = known_to_user ? fmt::format("run `banyan checkpoint disable -s {}`", session.id())
                                        : std::string("pass --no-checkpoints");
  return {ErrorKind::failed, failure.what(),
          fmt::format("{} Or {} to go on without undo.",
                      failure.hint().empty() ? "Remove the cause and try again." : failure.hint(), way)};
}

/// The arguments by which the writing tools name what they act on.
struct CallSubject {
  std::optional<std::string> path;
  std::optional<std::string> from;
  std::optional<std::string> command;
};
BOOST_DESCRIBE_STRUCT(CallSubject, (), (path, from, command));

std::string title_of_call(const Request& request, const Operation& tool) {
  const auto given = request.arguments<CallSubject>();
  for (const auto& subject : {given.path, given.from, given.command}) {
    if (subject) return fmt::format("{} {}", tool.name, *subject);
  }
  return std::string(tool.name);
}

}  // namespace

void apply_no_checkpoints(Request& request, const SessionScope& session) {
  if (!request.arguments<NoCheckpointsArgument>().no_checkpoints) return;
  if (request.bound()) {
    throw Error(ErrorKind::refused, "checkpoints cannot be disabled from inside a session",
                fmt::format("The user can run `banyan checkpoint disable -s {}`.", session.id()));
  }
  session.host().turns.enable_checkpoints(session.id(), false);
}

void begin_with_checkpoint(Request& request, const SessionScope& session, const std::function<void()>& begin) {
  for (;;) {
    try {
      return begin();
    } catch (const CheckpointFailure& failure) {
      if (!request.interactive()) throw with_ways_out(request, session, failure);
      request.client().notice(describe(failure));
    }
    const std::string answer = request.ask("r retry, d disable checkpoints for this session, n stop: ");
    if (answer == "d" || answer == "disable") {
      session.host().turns.enable_checkpoints(session.id(), false);
    } else if (answer != "r" && answer != "retry") {
      throw Error(ErrorKind::cancelled, "nothing was started");
    }
  }
}

Reply call_within_turn(Request& request, const Operation& tool) {
  const auto session = request.session();
  const auto work = session->begin_work();
  TurnLog& log = session->host().turns;
  const auto tell = [&](const std::vector<std::string>& notices) {
    std::ranges::for_each(notices, request.notifier());
  };
  // A chat's agent gets its notes with the next prompt.
  if (!is_chat(*session)) {
    const auto notes = log.notes(session->id());
    tell(notes);
    log.drop_notes(session->id(), notes.size());
  }
  if (const auto turn = turn_around_tools(*session)) {
    // Not every agent announces its calls.
    const std::string call = new_id('t');
    turn->tools().started(call);
    const ScopeExit stopped([&] { turn->tools().stopped(call); });
    return tool.handler.run(request);
  }

  const auto turns = session->part<ToolTurns>();
  begin_with_checkpoint(request, *session, [&] { tell(turns->begin_call(title_of_call(request, tool))); });
  Reply reply;
  try {
    reply = tool.handler.run(request);
  } catch (...) {
    tell(turns->end_call());
    throw;
  }
  tell(turns->end_call());
  return reply;
}

}  // namespace banyan
