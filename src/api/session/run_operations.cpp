// The daemon's side of `banyan run`.
#include "api/areas.h"
#include "api/common_params.h"
#include "api/request.h"
#include "api/session/command_json.h"
#include "api/turn_guard.h"
#include "base/text.h"
#include "chat/chat_record.h"
#include "run/run.h"
#include "sandbox/advice.h"
#include "session/briefing.h"
#include "session/drift.h"
#include "turn/unheld.h"

namespace banyan {
namespace {

/// It is stored, and anything in the sandbox can send it.
constexpr std::size_t longest_hook_text = 100'000;

Reply begin_run(Request& request) {
  const auto session = request.session("run");
  const auto run = std::make_shared<Run>(session);
  const auto plan = [&] { return run->plan(request.list("command"), request.caller(), request.flag("terminal")); };
  apply_no_checkpoints(request, *session);
  const std::vector<fs::path> protected_before = protected_paths(*session);
  Command command = plan();
  std::int64_t turn_id = 0;
  std::vector<std::string> gaps;
  begin_with_checkpoint(request, *session, [&] {
    const Turn& turn = run->begin_turn(join(request.list("command"), " "));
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
  for (const auto& warning : sandbox_warnings(session->sandbox_policy())) request.notice("warning: " + warning);
  for (const auto& warning : run->warnings()) request.notice("warning: " + warning);
  for (const auto& gap : gaps) request.notice(gap);
  return {"", json::object{{"session", session->id()},
                           {"turn", turn_id},
                           {"sandboxed", session->record().sandboxed},
                           {"command", command_to_json(command)}}};
}

Reply plan_run_again(Request& request) {
  const auto runs = request.session()->existing_part<Runs>();
  const auto run = runs ? runs->of(&request.client()) : nullptr;
  if (!run) throw Error(ErrorKind::failed, "the daemon ended as the run began", "Try again.");
  return {"", command_to_json(run->plan_again())};
}

Reply wait_for_run_stop(Request& request) {
  const auto runs = request.required_session()->existing_part<Runs>();
  return {"", !runs || runs->wait_for_stop(request.stop())};
}

Reply end_run(Request& request) {
  const auto session = request.required_session();
  const auto runs = session->existing_part<Runs>();
  if (const auto cause = staleness(session->record(), request.services().database)) request.notice(describe(*cause));
  const auto run = runs ? runs->of(&request.client()) : nullptr;
  if (request.number("turn", 0) == 0) {
    // Without checkpoints there are only warnings to give.
    for (const auto& warning : (run ? run->finish(false) : ChangeSummary()).notices) request.notice(warning);
    return {};
  }
  if (!run) {
    // It began under a daemon that has died.
    resume_cut_off_run(*session, request.number("turn", 0));
    for (const auto& failure : close_abandoned_turns(*session)) request.notice("warning: " + failure);
    request.notice("`banyan undo --dry-run` shows what this run changed.");
    return {};
  }
  const ChangeSummary summary = run->finish(request.flag("interrupted"));
  const std::string text =
      request.options().json ? public_json(json::object{{"changes", to_json(summary)}}) : describe(summary);
  if (!text.empty()) request.notice(text);
  return {};
}

std::shared_ptr<Run> run_of_hook(Request& request) {
  const auto runs = request.required_session()->existing_part<Runs>();
  auto run = runs ? runs->with_id(request.text("run")) : nullptr;
  if (!run) throw Error(ErrorKind::not_found, "the run that this hook belongs to has ended");
  return run;
}

/// What the agent has yet to be told, such as that its last prompt was undone.
std::vector<std::string> take_notes(const Session& session) {
  if (is_chat(session.record())) return {};
  auto notes = session.host().turns.notes(session.id());
  session.host().turns.drop_notes(session.id(), notes.size());
  return notes;
}

Reply hear_hook(Request& request) {
  const auto run = run_of_hook(request);
  const std::string event = request.text("event");
  const std::string text(utf8_prefix(request.text("text"), longest_hook_text));
  json::object answer;
  if (event == "prompt") {
    const auto session = request.session();
    begin_with_checkpoint(request, *session, [&] { run->begin_prompt(text); });
    answer["notes"] = to_array(take_notes(*session));
  }
  run->with_prompts([&](PromptTurns& prompts) {
    const std::int64_t open = prompts.open_prompt();
    if (event == "tool") {
      prompts.before_tool();
    } else if (event != "prompt" && request.number("turn", open) == open) {
      prompts.end(event, text);
    }
    if (event == "prompt" || prompts.open_prompt() != open) answer["opened"] = prompts.open_prompt();
    if (event == "prompt" || event == outcome::completed) answer["notices"] = to_array(prompts.take_notices());
  });
  return {"", std::move(answer)};
}

Reply tell_open_prompt(Request& request) {
  std::int64_t turn = 0;
  run_of_hook(request)->with_prompts([&](const PromptTurns& prompts) { turn = prompts.open_prompt(); });
  return {"", turn};
}

Reply advise_on_run(Request& request) {
  const auto session = request.required_session();
  const fs::path cwd = starting_directory(session->scope(), request.caller());
  for (const auto& advice : suggest_grants(request.text("output"), cwd, session->sandbox_policy())) {
    request.notice("hint: " + advice);
  }
  return {};
}

}  // namespace

Operations run_operations() {
  return {
      {.name = "run.begin",
       .door = Door::internal,
       .effect = Effect::executes,
       .params = {positional("command", "", ParamType::list),
                  add_dir_param(),
                  no_sandbox_param(),
                  no_checkpoints_param(),
                  {"terminal", "", ParamType::flag}},
       .handler = begin_run},
      {.name = "run.replan", .door = Door::internal, .handler = plan_run_again},
      {.name = "run.wait", .door = Door::internal, .handler = wait_for_run_stop},
      {.name = "run.end",
       .door = Door::internal,
       .effect = Effect::records,
       .params = {{"turn", "", ParamType::number}, {"interrupted", "", ParamType::flag}},
       .handler = end_run},
      {.name = "run.hook",
       .door = Door::session,
       .effect = Effect::records,
       .params = {{"run"},
                  {.name = "event",
                   .required = true,
                   .choices = {"prompt", "tool", outcome::completed, outcome::cancelled, outcome::failed}},
                  {"text"},
                  {"turn", "", ParamType::number}},
       .handler = hear_hook},
      {.name = "run.prompt", .door = Door::session, .params = {{"run"}}, .handler = tell_open_prompt},
      {.name = "run.advise", .door = Door::internal, .params = {{"output"}}, .handler = advise_on_run},
  };
}

}  // namespace banyan
