// The daemon's side of `banyan run`.
#include "api/areas.h"
#include "api/command_json.h"
#include "api/common_params.h"
#include "api/request.h"
#include "sandbox/advice.h"
#include "session/briefing.h"
#include "session/run.h"

namespace banyan {
namespace {

Reply begin_run(Request& request) {
  const auto session = request.session("run");
  const auto run = std::make_shared<Run>(session);
  const Command command = run->plan(request.list("command"), request.caller(), request.flag("terminal"));
  // Only now, so that a run for which no sandbox can be had leaves no session behind.
  request.saved_session();
  request.client().hold(run);
  request.notice(scope_summary(session->record()));
  for (const auto& warning : sandbox_warnings(session->sandbox_policy())) request.notice("warning: " + warning);
  for (const auto& warning : run->warnings()) request.notice("warning: " + warning);
  return {"", json::object{{"session", session->id()},
                           {"sandboxed", session->record().sandboxed},
                           {"command", command_to_json(command)}}};
}

Reply wait_for_run_stop(Request& request) {
  const auto runs = request.named_session()->existing_part<Runs>();
  return {"", !runs || runs->wait_for_stop(request.stop())};
}

Reply advise_on_run(Request& request) {
  const auto session = request.named_session();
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
                  {"terminal", "", ParamType::flag}},
       .handler = begin_run},
      {.name = "run.wait", .door = Door::internal, .handler = wait_for_run_stop},
      {.name = "run.advise", .door = Door::internal, .params = {{"output"}}, .handler = advise_on_run},
  };
}

}  // namespace banyan
