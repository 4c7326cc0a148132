// Apply: a session that can write only a proposal's owner.
#include <fmt/format.h>

#include "api/knowledge/task_start.h"
#include "api/proposal/proposal_steps.h"
#include "api/session/chat_choices.h"
#include "api/session/chat_replies.h"
#include "api/typed.h"
#include "governance/proposal_briefing.h"
#include "session/narrowing.h"
#include "session/sessions.h"
#include "turn/turn_lineage.h"

namespace banyan {
namespace {

struct ApplyArguments {
  BANYAN_REQUIRED(std::string, proposal, "PROJECT/ID");
  BANYAN_OPTION(std::string, agent, "The agent's name");
  BANYAN_OPTION(std::string, prompt, "To add to the instructions");
  BANYAN_OPTION(std::optional<Approval>, approve, "What the agent may do without asking");
  BANYAN_OPTION(bool, force, "Start whatever speaks against it");
  AgentOptionArguments options;
  TaskArgument task;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(ApplyArguments, (), (proposal, agent, prompt, approve, force, options, task, checkpoints));

ApplyChat open_apply(Request& request, const ApplyArguments& given) {
  Sessions& sessions = request.services().sessions;
  const PreparedApply apply = prepare_apply(request, given.proposal, given.force);
  const auto session = sessions.draft(apply.record, request.caller());
  // A wrong name must leave no link behind.
  choose_agent(request, *session);
  task_for_session(request, *session);
  sessions.save(session);
  note_apply(request, apply);
  try {
    return {open_chat_in(request, session, {given.approve}), apply.proposal.label(),
            given.prompt.empty() ? apply.prompt : apply.prompt + "\n\n" + given.prompt};
  } catch (const Error&) {
    sessions.remove(*session);
    throw;
  }
}

/// For a client that only follows the chat.
ApplyChat start_apply(Request& request, const ApplyArguments& given) {
  ApplyChat chat = open_apply(request, given);
  prompt_for_person(request, chat.session, chat.first_prompt.value_or(""), chat.approve);
  chat.first_prompt.reset();
  chat.running = true;
  return chat;
}

std::string started_apply_text(const ApplyChat& chat) { return chat.session + '\n'; }

}  // namespace

void prompt_for_person(Request& request, const std::string& session, std::string_view text,
                       std::optional<Approval> approve) {
  const json::object arguments{{"text", text}, {"attended", true}, {"approve", json_of(approve)}};
  const GlobalOptions options{.session = session, .json = request.options().json};
  const Call prompt{"chat.prompt", false, arguments, options, request.caller(), request.interactive()};
  Request(request.services(), request.client(), prompt, nullptr, request.stop()).dispatch();
}

PreparedApply prepare_apply(Request& request, const std::string& label, bool force) {
  const ScopedProposals here(request);
  const Proposal proposal = here.all.named(label);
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
  refuse_unless_forced(request, force, "apply", proposal, obstacles);
  return {narrowed_record(request.session()->record(), proposal.owner.name), proposal, apply_prompt(proposal)};
}

void note_apply(Request& request, const PreparedApply& apply) {
  ScopedProposals here(request);
  here.all.note_apply_session(apply.record.id, apply.proposal);
  link_apply_session(request.services().sessions.host(), apply.record.id, apply.record.scope.primary().project_id,
                     apply.proposal.id, here.all.generation(apply.proposal.owner, apply.proposal.id));
}

Operations apply_operations() {
  return {{.name = "apply.open",
           .door = Door::internal,
           .effect = Effect::records,
           .summary = "Open the chat that applies a proposal, and give its first prompt",
           .handler = handler_of<open_apply>},
          {.name = "apply.start",
           .door = Door::internal,
           .effect = Effect::executes,
           .summary = "Begin to apply a proposal, in a chat whose permission requests wait in the inbox",
           .handler = handler_of<start_apply, started_apply_text>}};
}

}  // namespace banyan
