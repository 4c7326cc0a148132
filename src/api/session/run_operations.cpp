// The daemon's side of `banyan run`.
#include "api/session/run_replies.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/text.h"
#include "chat/chat_record.h"
#include "repository/sibling_links.h"
#include "run/run.h"
#include "sandbox/advice.h"
#include "session/briefing.h"
#include "session/drift.h"
#include "turn/unheld.h"

namespace banyan {
namespace {

/// It is stored, and anything in the sandbox can send it.
constexpr std::size_t longest_hook_text = 100'000;

struct RunBeginArguments {
  BANYAN_POSITIONAL(Strings, command, "");
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
  BANYAN_OPTION(bool, terminal, "");
  BANYAN_OPTION(bool, attended, "");
  BANYAN_OPTION(std::int64_t, pid, "The client's");
};
BOOST_DESCRIBE_STRUCT(RunBeginArguments, (), (command, scope, checkpoints, terminal, attended, pid));

BegunRun begin_run(Request& request, const RunBeginArguments& given) {
  const auto session = request.session(SessionKind::run);
  const auto run = std::make_shared<Run>(session, given.attended, static_cast<pid_t>(given.pid));
  const auto plan = [&] { return run->plan(given.command, request.caller(), given.terminal); };
  apply_no_checkpoints(request, *session);
  std::ranges::for_each(keep_siblings_linked(*session), request.notifier());
  const std::vector<fs::path> protected_before = protected_paths(*session);
  Command command = plan();
  std::int64_t turn_id = 0;
  std::vector<std::string> gaps;
  begin_with_checkpoint(request, *session, [&] {
    const Turn& turn = run->begin_turn(join(given.command, " "));
    turn_id = turn.id();
    gaps = turn.notices();
  });
  // Only the turn's checkpoint tells what cannot be held now.
  if (protected_paths(*session) != protected_before) command = plan();
  session->part<Runs>()->remember(&request.client(), run);
  // Only now, so that a run for which no sandbox or checkpoint can be had leaves no session behind.
  request.saved_session();
  request.client().hold(run);
  request.notice(scope_summary(session->record()));
  for (const auto& warning : run->warnings()) request.notice("warning: " + warning);
  for (const auto& gap : gaps) request.notice(gap);
  return {session->id(), turn_id, session->record().sandboxed, SentCommand::of(command)};
}

SentCommand plan_run_again(Request& request) {
  const auto runs = request.session()->existing_part<Runs>();
  const auto run = runs ? runs->of(&request.client()) : nullptr;
  if (!run) throw Error(ErrorKind::failed, "the daemon ended as the run began", "Try again.");
  return SentCommand::of(run->plan_again());
}

bool wait_for_run_stop(Request& request) {
  const auto runs = request.required_session()->existing_part<Runs>();
  return !runs || runs->wait_for_stop(request.stop());
}

struct RunQuestionsArguments {
  BANYAN_OPTION(Strings, seen, "");
};
BOOST_DESCRIBE_STRUCT(RunQuestionsArguments, (), (seen));

std::vector<RunQuestion> wait_for_run_questions(Request& request, const RunQuestionsArguments& given) {
  const auto session = request.required_session();
  const auto network = session->host().networks.of(*session);
  std::vector<RunQuestion> questions;
  for (const HostQuestion& question : network->questions.wait_for_change(given.seen, request.stop())) {
    questions.push_back({question.id, question.title, question.has_workspace});
  }
  return questions;
}

struct RunEndArguments {
  BANYAN_OPTION(std::int64_t, turn, "");
  BANYAN_OPTION(bool, interrupted, "");
};
BOOST_DESCRIBE_STRUCT(RunEndArguments, (), (turn, interrupted));

TextOnly end_run(Request& request, const RunEndArguments& given) {
  const auto session = request.required_session();
  const auto runs = session->existing_part<Runs>();
  if (const auto cause = staleness(session->record(), request.services().database)) request.notice(describe(*cause));
  const auto run = runs ? runs->of(&request.client()) : nullptr;
  if (!run) std::ranges::for_each(guard_outlived_run(*session), request.notifier());
  for (const auto& refusal : run ? run->refused_hosts() : Strings()) request.notice("hint: " + refusal);
  if (given.turn == 0) {
    // Without checkpoints there are only warnings to give.
    for (const auto& warning : (run ? run->finish(given.interrupted) : ChangeSummary()).notices)
      request.notice(warning);
    return {};
  }
  if (!run) {
    // It began under a daemon that has died.
    resume_cut_off_run(*session, given.turn);
    for (const auto& failure : close_abandoned_turns(*session)) request.notice("warning: " + failure);
    request.notice("`banyan undo --dry-run` shows what this run changed.");
    return {};
  }
  const ChangeSummary summary = run->finish(given.interrupted);
  const std::string text =
      request.options().json ? public_json(json::object{{"changes", json_of(summary)}}) : describe(summary);
  if (!text.empty()) request.notice(text);
  return {};
}

struct NamedRun {
  BANYAN_OPTION(std::string, run, "");
};
BOOST_DESCRIBE_STRUCT(NamedRun, (), (run));

std::shared_ptr<Run> run_of_hook(Request& request, const NamedRun& given) {
  const auto runs = request.required_session()->existing_part<Runs>();
  auto run = runs ? runs->with_id(given.run) : nullptr;
  if (!run) throw Error(ErrorKind::not_found, "the run that this hook belongs to has ended");
  return run;
}

/// What the agent has yet to be told, such as that its last prompt was undone.
std::vector<std::string> take_notes(const SessionScope& session) {
  if (is_chat(session)) return {};
  auto notes = session.host().turns.notes(session.id());
  session.host().turns.drop_notes(session.id(), notes.size());
  return notes;
}

/// The last three end a prompt.
BOOST_DEFINE_ENUM_CLASS(HookEvent, prompt, tool, completed, cancelled, failed);

struct RunHookArguments : NamedRun {
  BANYAN_REQUIRED(HookEvent, event, "");
  BANYAN_OPTION(std::string, text, "");
  BANYAN_OPTION(std::optional<std::int64_t>, turn, "");
};
BOOST_DESCRIBE_STRUCT(RunHookArguments, (NamedRun), (event, text, turn));

HookAnswer hear_hook(Request& request, const RunHookArguments& given) {
  const auto run = run_of_hook(request, given);
  const HookEvent event = given.event;
  const std::string text(utf8_prefix(given.text, longest_hook_text));
  HookAnswer answer;
  if (event == HookEvent::prompt) {
    const auto session = request.session();
    begin_with_checkpoint(request, *session, [&] { run->begin_prompt(text); });
    answer.notes = take_notes(*session);
  }
  run->with_prompts([&](PromptTurns& prompts) {
    const std::int64_t open = prompts.open_prompt();
    if (event == HookEvent::tool) {
      prompts.before_tool();
    } else if (event != HookEvent::prompt && given.turn.value_or(open) == open) {
      prompts.end(enum_named<EventOutcome>(word_of(event)).value(), text);
    }
    if (event == HookEvent::prompt || prompts.open_prompt() != open) answer.opened = prompts.open_prompt();
    if (event == HookEvent::prompt || event == HookEvent::completed) answer.notices = prompts.take_notices();
  });
  return answer;
}

std::int64_t tell_open_prompt(Request& request, const NamedRun& given) {
  std::int64_t turn = 0;
  run_of_hook(request, given)->with_prompts([&](const PromptTurns& prompts) { turn = prompts.open_prompt(); });
  return turn;
}

struct RunAdviseArguments {
  BANYAN_OPTION(std::string, output, "");
};
BOOST_DESCRIBE_STRUCT(RunAdviseArguments, (), (output));

TextOnly advise_on_run(Request& request, const RunAdviseArguments& given) {
  const auto session = request.required_session();
  const fs::path cwd = starting_directory(session->scope(), request.caller());
  for (const auto& advice : suggest_grants(given.output, cwd, session->sandbox_policy())) {
    request.notice("hint: " + advice);
  }
  return {};
}

}  // namespace

Operations run_operations() {
  return {
      {.name = "run.begin", .door = Door::internal, .effect = Effect::executes, .handler = handler_of<begin_run>},
      {.name = "run.replan", .door = Door::internal, .handler = handler_of<plan_run_again>},
      {.name = "run.wait", .door = Door::internal, .handler = handler_of<wait_for_run_stop>},
      {.name = "run.questions", .door = Door::internal, .handler = handler_of<wait_for_run_questions>},
      {.name = "run.end", .door = Door::internal, .effect = Effect::records, .handler = handler_of<end_run>},
      {.name = "run.hook", .door = Door::session, .effect = Effect::records, .handler = handler_of<hear_hook>},
      {.name = "run.prompt", .door = Door::session, .handler = handler_of<tell_open_prompt>},
      {.name = "run.advise", .door = Door::internal, .handler = handler_of<advise_on_run>},
  };
}

}  // namespace banyan
