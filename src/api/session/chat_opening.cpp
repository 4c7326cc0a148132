#include "api/session/chat_opening.h"

#include <fmt/format.h>

#include "agent/install.h"
#include "api/knowledge/task_start.h"
#include "api/session/chat_choices.h"
#include "api/turn_guard.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "session/briefing.h"
#include "session/sessions.h"
#include "team/team.h"

namespace banyan {
namespace {

constexpr int recalled_turns = 3;

AgentProfile offer_install(Request& request) {
  const Services& services = request.services();
  std::vector<std::string> names;
  for (const BuiltinProfile& agent : builtin_profiles()) names.push_back(agent.name);
  const std::string question = fmt::format(
      "No agent is installed. Banyan can fetch one with npm: {}.\nInstall which? (Enter for none) ", join(names, ", "));
  const BuiltinProfile* agent = find_builtin_profile(request.ask(question));
  if (agent == nullptr) {
    throw Error(ErrorKind::not_found, "no agent is installed",
                fmt::format("Run `banyan agent install NAME` with one of {}, or `banyan agent add NAME -- COMMAND...`.",
                            join(names, ", ")));
  }
  request.notice(fmt::format("Installing {}. This can take a few minutes.", agent->name));
  install_agent(*agent, services.directories, request.caller(), request.stop());
  return agent_profile(agent->name, services.database, services.directories, request.caller());
}

/// The model first, since it decides which other options there are.
Keyed<std::string> asked_options(const AgentOptionArguments& given) {
  Keyed<std::string> options{{"model", given.model}, {"mode", given.mode}, {"effort", given.effort}};
  std::erase_if(options, [](const auto& option) { return option.second.empty(); });
  for (const std::string& option : given.option) {
    const std::size_t equals = option.find('=');
    if (equals == std::string::npos) throw Error(ErrorKind::usage, fmt::format("--option {} is not ID=VALUE", option));
    options.emplace_back(option.substr(0, equals), option.substr(equals + 1));
  }
  return options;
}

}  // namespace

OpenedChat open_chat_in(Request& request, const std::shared_ptr<Session>& session, const ChatOpening& given) {
  const auto options = asked_options(request.arguments<AgentOptionArguments>());
  const auto task = task_for_session(request, *session);
  const Approval approval = chosen_approval(*session, given.approve, given.to_orchestrate);
  const auto installed = choose_agent(request, *session);
  const AgentProfile agent = installed ? *installed : offer_install(request);
  const auto warnings = launch_warnings(agent, *session, approval);

  const bool orchestrates = given.to_orchestrate || request.services().teams.store().is_orchestrator(session->record());
  if (orchestrates) request.services().teams.appoint(session, approval);
  request.services().sessions.save(session);
  start_task(request, task, session->id());
  apply_no_checkpoints(request, *session);
  request.client().hold(session);
  const auto chat = session->part<Chat>();
  // An orchestrator can be in a turn at any time. The client joins that, and leaves the agent alone.
  const bool joins = orchestrates && load_chat_record(request.services().database, session->id()).agent == agent.name;
  try {
    chat->use_agent(agent.name);
  } catch (const Error&) {
    if (!joins || !chat->turn_running()) throw;
  }
  if (!given.scope_shown) request.notice(scope_summary(session->record()));
  for (const auto& warning : warnings) request.notice("warning: " + warning);
  for (const auto& [option, value] : options) chat->select(option, value, approval, request.stop());
  const Transcript& transcript = chat->transcript();
  return {.session = session->id(),
          .agent = agent.name,
          .approve = approval,
          .orchestrates = orchestrates ? direction_name_of(session->record()) : "",
          .running = chat->turn_running(),
          .warnings = warnings,
          .last_seq = transcript.last_seq(),
          .recent_seq = transcript.prompt_seq(recalled_turns + 1) > 0 ? transcript.prompt_seq(recalled_turns) - 1 : 0};
}

}  // namespace banyan
