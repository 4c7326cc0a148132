// Plans and sets of proposals: an agent submits them with a tool, and only a person's doors answer them.
#include <fmt/format.h>

#include "api/list_paging.h"
#include "api/proposal/proposal_steps.h"
#include "api/session/chat_replies.h"
#include "api/session/inbox.h"
#include "api/typed.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "governance/lineage.h"
#include "governance/proposal_briefing.h"
#include "session/sessions.h"
#include "store/database.h"
#include "team/team.h"
#include "turn/turn_log.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

Submissions submissions_of(Request& request) { return Submissions(request.services().database); }

std::string submitted_text(const Submission& submission) {
  return fmt::format(
      "Submitted as {0}. Only the user can answer, in the chat or with `banyan inbox approve {0}`. Say "
      "so and end your turn, or do other work. The tool `proposals` shows the answer.\n",
      submission.id);
}

struct SubmitPlanArguments {
  BANYAN_REQUIRED(std::string, title, "");
  BANYAN_REQUIRED(std::string, text, "Markdown");
};
BOOST_DESCRIBE_STRUCT(SubmitPlanArguments, (), (title, text));

Submission submit_plan(Request& request, const SubmitPlanArguments& given) {
  return submissions_of(request).submit_plan(request.saved_session()->id(), given.title, given.text);
}

struct SubmitProposalsArguments {
  BANYAN_REQUIRED(Strings, proposals, "Each as \"PROJECT/kebab-id: the contract change\"");
  BANYAN_OPTION(Strings, needs, "\"web=api\": web's comes after api's");
};
BOOST_DESCRIBE_STRUCT(SubmitProposalsArguments, (), (proposals, needs));

Submission submit_proposals(Request& request, const SubmitProposalsArguments& given) {
  const ScopedProposals here(request);
  auto set = parse_proposal_set(here.all, request.scope(), given.proposals, given.needs);
  for (const IntendedProposal& each : set)
    refuse_unconfirmed_namesake(here.all, request.scope().root(each.project), each.id);
  return submissions_of(request).submit_set(request.saved_session()->id(), std::move(set));
}

InboxItem submission_item(Request& request, const Submission& submission) {
  Services& services = request.services();
  const SessionRecord asker = services.sessions.open(submission.session, request.caller())->record();
  const bool plan = submission.kind == SubmissionKind::plan;
  InboxItem item = item_asked_by(services.teams.store(), asker);
  item.id = submission.id;
  item.kind = plan ? InboxKind::plan : InboxKind::proposals;
  item.title = plan ? "Plan: " + submission.title : submission.title;
  item.since.time = submission.submitted_at;
  item.submitted = SubmittedContent{json_view(submission)};
  for (const auto line : split(submission.text, '\n')) item.details.emplace_back(line);
  return item;
}

std::vector<InboxItem> submission_items(Request& request) {
  std::vector<InboxItem> items;
  for (const Submission& each : submissions_of(request).waiting()) items.push_back(submission_item(request, each));
  return items;
}

void prompt_to_go_on(Request& request, const Session& session) {
  prompt_for_person(request, session.id(), go_on_prompt);
  request.notice("The agent goes on.");
}

/// A team's session is woken by the answer, if `wake`. Any other reads it with its next prompt or tool call.
bool settle_submission(Request& request, const std::string& id, bool approved, bool wake, bool go_on = false) {
  Services& services = request.services();
  Submissions submissions = submissions_of(request);
  if (!submissions.answer(id, approved)) return false;
  const Submission answered = submissions.find(id).value();
  if (approved && answered.kind == SubmissionKind::plan) {
    record_lineage(services.database, {answered.session, LinkKind::plan, answered.id, answered.title});
  }
  const auto session = services.sessions.open(answered.session, request.caller());
  const TeamStore& teams = services.teams.store();
  if (wake && (teams.is_orchestrator(session->record()) || teams.member(session->id()))) {
    try {
      if (teams.member(session->id())) {
        services.teams.send(session, answer_note(answered));
      } else {
        services.teams.deliver(session, answer_note(answered));
      }
      return true;
    } catch (const Error& error) {
      request.notice(fmt::format("Session {} was not woken: {}", session->id(), error.what()));
    }
  }
  session->host().turns.add_note(session->id(), answer_note(answered));
  if (go_on && approved && is_chat(*session) && !session->part<Chat>()->turn_running()) {
    prompt_to_go_on(request, *session);
  } else if (wake && is_chat(*session)) {
    request.notice(fmt::format("The agent learns this with its next prompt: banyan chat -s {}", session->id()));
  }
  return true;
}

bool answer_submission(Request& request, const std::string& id, const Answer& answer) {
  return settle_submission(request, id, answer.decision != Decision::reject, true, answer.go_on);
}

struct ChatAnswerArguments {
  BANYAN_REQUIRED(std::string, id, "The submission");
  BANYAN_OPTION(bool, approve, "Otherwise it is rejected");
};
BOOST_DESCRIBE_STRUCT(ChatAnswerArguments, (), (id, approve));

AnsweredSubmission answer_in_chat(Request& request, const ChatAnswerArguments& given) {
  const bool answered = settle_submission(request, given.id, given.approve, false);
  return {answered, std::string(answered && given.approve ? go_on_prompt : "")};
}

ChatStanding chat_standing(Request& request) {
  const auto session = request.required_session();
  ChatStanding standing;
  for (const Submission& each : submissions_of(request).current(session->id())) {
    if (each.state == SubmissionState::waiting) standing.waiting.push_back(json_view(each));
  }
  const std::string id = Proposals::applied_by(request.services().database, session->id());
  if (id.empty()) return standing;
  try {
    const ScopedProposals here(request);
    const LiveProposal& proposal = standing.proposal.emplace(
        live_proposal(request, here.all, here.all.named(request.scope().primary().name + '/' + id)));
    standing.progress = proposal_text(proposal);
    if (proposal.state == ProposalState::applied) {
      standing.progress +=
          fmt::format("`banyan proposal archive {}` merges its deltas into the specs.\n", proposal.proposal);
    }
  } catch (const Error& error) {
    standing.progress = fmt::format("The progress cannot be read: {}\n", error.what());
  }
  return standing;
}

struct PlanListing {
  std::vector<Submission> plans;
};
BOOST_DESCRIBE_STRUCT(PlanListing, (), (plans));

PlanListing list_plans(Request& request, const ListPaging& page) {
  const auto named = request.named_session();
  const std::string workspace = named || request.options().workspace.empty() ? "" : request.workspace().id;
  auto plans = submissions_of(request).plans();
  std::erase_if(plans, [&](const Submission& plan) {
    if (named) return plan.session != named->id();
    return !workspace.empty() && request.services().sessions.workspace_of(plan.session) != workspace;
  });
  if (plans.empty()) request.notice("There are no plans.");
  return {page.page_from_end(std::move(plans), request)};
}

std::string plan_listing_text(const PlanListing& listing) {
  return printable(table(mapped(listing.plans, [&](const Submission& plan) {
    return Strings{plan.id, std::string(word_of(plan.state)), plan.session, time_ago(plan.submitted_at), plan.title};
  })));
}

struct NamedPlan {
  BANYAN_POSITIONAL(std::string, id, "As `banyan plan list` shows it");
};
BOOST_DESCRIBE_STRUCT(NamedPlan, (), (id));

Submission show_plan(Request& request, const NamedPlan& given) {
  const auto plan = submissions_of(request).find(given.id);
  if (plan && plan->kind == SubmissionKind::plan) return *plan;
  throw Error(ErrorKind::not_found, "there is no plan " + printable(given.id), "`banyan plan list` shows them.");
}

std::string submitted_plan_text(const Submission& plan) {
  return printable(
      fmt::format("{} ({}, session {})\n\n{}\n", plan.title, word_of(plan.state), plan.session, plan.text));
}

}  // namespace

InboxSource submission_inbox() { return {submission_items, answer_submission}; }

Operations submission_operations() {
  return {
      {.name = "plan.list",
       .summary = "List agents' plans: everywhere, or under -w or -s",
       .handler = handler_of<list_plans, plan_listing_text>},
      {.name = "plan.show", .summary = "Print a plan", .handler = handler_of<show_plan, submitted_plan_text>},
      {.name = "submit_plan",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Put a plan to the user for approval. The same title replaces an earlier one.",
       .handler = handler_of<submit_plan, submitted_text>},
      {.name = "submit_proposals",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Put the whole set of proposals to the user, one for each project whose contract changes. Voids any "
                  "earlier set.",
       .handler = handler_of<submit_proposals, submitted_text>},
      {.name = "chat.standing",
       .door = Door::internal,
       .summary = "What a session has submitted and waits for, and the progress of the proposal that it applies",
       .handler = handler_of<chat_standing>},
      {.name = "chat.answer",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Answer a plan or a set of proposals, for the agent to read with the next prompt",
       .handler = handler_of<answer_in_chat>},
  };
}

}  // namespace banyan
