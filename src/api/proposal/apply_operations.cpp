// Apply: a session that can write only a proposal's owner.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/knowledge/task_start.h"
#include "api/proposal/proposal_steps.h"
#include "api/proposal/proposal_view.h"
#include "api/session/chat_choices.h"
#include "governance/proposal_briefing.h"
#include "session/narrowing.h"
#include "session/sessions.h"
#include "turn/turn_lineage.h"

namespace banyan {
namespace {

Reply open_apply(Request& request) {
  Sessions& sessions = request.services().sessions;
  const PreparedApply apply = prepare_apply(request);
  const auto session = sessions.draft(apply.record, request.caller());
  // A wrong name must leave no session behind.
  choose_agent(request, *session);
  task_for_session(request, *session);
  sessions.save(session);
  note_apply(request, apply);
  const std::string more = request.text("prompt");
  return {.data = {{"session", session->id()},
                   {"proposal", apply.proposal.label()},
                   {"prompt", more.empty() ? apply.prompt : apply.prompt + "\n\n" + more}}};
}

/// The steps that a terminal takes one by one, for a client that only follows the chat.
Reply start_apply(Request& request) {
  const json::value apply = open_apply(request).data;
  const auto call = [&](const char* operation, json::object arguments) {
    if (request.has("approve")) arguments["approve"] = request.text("approve");
    const GlobalOptions options{.session = string_at(apply, "session"), .json = request.options().json};
    const Call next{operation, false, std::move(arguments), options, request.caller(), request.interactive()};
    return Request(request.services(), request.client(), next, nullptr, request.stop()).dispatch().data;
  };
  json::object choices{{"no_checkpoints", request.flag("no_checkpoints")}};
  if (request.has("agent")) choices["agent"] = request.text("agent");
  if (request.has("task")) choices["task"] = request.text("task");
  json::value opened;
  try {
    opened = call("chat.open", std::move(choices));
  } catch (const Error&) {
    Sessions& sessions = request.services().sessions;
    sessions.remove(*sessions.open(string_at(apply, "session"), request.caller()));
    throw;
  }
  call("chat.prompt", {{"text", member(apply, "prompt")}, {"attended", true}});
  opened.as_object()["proposal"] = member(apply, "proposal");
  opened.as_object()["running"] = true;
  return {string_at(apply, "session") + '\n', opened};
}

}  // namespace

PreparedApply prepare_apply(Request& request) {
  const ScopedProposals here(request);
  const Proposal proposal = here.all.named(request.text("proposal"));
  require_confirmed(proposal);
  if (!proposal.owner.writable) {
    throw Error(ErrorKind::refused,
                fmt::format("{} cannot be applied: {} is read-only here", proposal.label(), proposal.owner.name),
                "Apply it where its project is writable.");
  }
  auto obstacles = here.all.obstacles(proposal);
  if (proposal.is_applied()) obstacles.emplace_back("all its tasks are done, so it is ready to archive");
  if (const std::string busy = session_applying(request, here.all, proposal); !busy.empty()) {
    obstacles.push_back(applying_obstacle(busy));
  }
  refuse_unless_forced(request, proposal.label() + " cannot be applied", obstacles);
  return {narrowed_record(request.session()->record(), proposal.owner.name), proposal, apply_prompt(proposal)};
}

void note_apply(Request& request, const PreparedApply& apply) {
  ScopedProposals(request).all.note_apply_session(apply.record.id, apply.proposal);
  link_apply_session(request.services().database, apply.record.id, apply.record.scope.primary().project_id,
                     apply.proposal.id);
}

Reply apply_progress(Request& request) {
  const std::string id = Proposals::applied_by(request.services().database, request.named_session()->id());
  if (id.empty()) return {};
  try {
    const ScopedProposals here(request);
    const Proposal proposal = here.all.named(request.scope().primary().name + '/' + id);
    const std::string next =
        fmt::format("`banyan proposal archive {}` merges its deltas into the specs.\n", proposal.label());
    return {proposal_text(here.all, proposal) + (proposal.state() == ProposalState::applied ? next : ""),
            live_proposal_json(request, here.all, proposal)};
  } catch (const Error& error) {
    return {fmt::format("The progress cannot be read: {}\n", error.what())};
  }
}

Operations apply_operations() {
  const std::vector<Param> params{{.name = "proposal", .help = "PROJECT/ID", .required = true},
                                  {"agent", "The agent's name"},
                                  {"prompt", "To add to the instructions"},
                                  approve_param(),
                                  {"force", "Start whatever speaks against it", ParamType::flag},
                                  task_param(),
                                  no_checkpoints_param()};
  return {{.name = "apply.open",
           .door = Door::internal,
           .effect = Effect::records,
           .summary = "Create the session that applies a proposal, and give its first prompt",
           .params = params,
           .handler = open_apply},
          {.name = "apply.start",
           .door = Door::internal,
           .effect = Effect::executes,
           .summary = "Begin to apply a proposal, in a chat whose permission requests wait in the inbox",
           .params = params,
           .handler = start_apply}};
}

}  // namespace banyan
