#include "api/proposal/proposal_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chat/chat.h"
#include "session/sessions.h"

namespace banyan {

json::object proposal_json(const Proposals& proposals, const Proposal& proposal) {
  json::array tasks;
  for (const ProposalTask& task : proposal.tasks) {
    tasks.push_back(json::object{{"text", task.text}, {"done", task.done}});
  }
  json::array prerequisites;
  for (const Prerequisite& each : proposal.prerequisites) {
    const PrerequisiteStanding standing = proposals.standing_of(each);
    prerequisites.push_back(json::object{{"proposal", standing.proposal.label()},
                                         {"applied", standing.applied},
                                         {"state", standing.state},
                                         {"standing", standing.text}});
  }
  const auto obstacles = proposals.obstacles(proposal);
  return {{"proposal", proposal.label()},
          {"project", proposal.owner.name},
          {"project_id", proposal.owner.project_id},
          {"id", proposal.id},
          {"path", (proposal.owner.path / proposal.directory).string()},
          {"summary", proposals.summary(proposal)},
          {"state", name_of(proposal.state())},
          {"tasks_done", proposal.tasks_done()},
          {"tasks_total", proposal.tasks.size()},
          {"tasks", std::move(tasks)},
          {"prerequisites", std::move(prerequisites)},
          {"obstacles", to_array(obstacles)},
          {"can_apply", proposal.confirmed && proposal.owner.writable && !proposal.is_applied() && obstacles.empty()},
          {"apply_sessions", to_array(proposals.apply_sessions(proposal))}};
}

json::object live_proposal_json(Request& request, const Proposals& proposals, const Proposal& proposal) {
  json::object data = proposal_json(proposals, proposal);
  data["running_session"] = nullptr;
  if (const std::string busy = session_applying(request, proposals, proposal); !busy.empty()) {
    data["running_session"] = busy;
    data["can_apply"] = false;
    data["obstacles"].as_array().emplace_back(applying_obstacle(busy));
  }
  return data;
}

std::string session_applying(Request& request, const Proposals& proposals, const Proposal& proposal) {
  if (proposal.archived) return {};
  const auto sessions = proposals.apply_sessions(proposal);
  for (const auto& session : request.services().sessions.in_memory()) {
    const auto chat = session->existing_part<Chat>();
    if (chat && chat->turn_running() && std::ranges::count(sessions, session->id()) > 0) return session->id();
  }
  return {};
}

std::string applying_obstacle(const std::string& session) {
  return fmt::format("session {} is applying it now", session);
}

SubmittedProposal json_view(const IntendedProposal& intended) {
  SubmittedProposal shown{intended.label(), intended.project, intended.project_id, intended.id, intended.change};
  for (const Prerequisite& prerequisite : intended.prerequisites) shown.prerequisites.push_back(prerequisite.label());
  return shown;
}

json::object submission_json(const Submission& submission) {
  return {{"id", submission.id},
          {"session", submission.session},
          {"kind", submission.kind},
          {"title", submission.title},
          {"text", submission.text},
          {"state", submission.state},
          {"submitted_at", iso_time(submission.submitted_at)},
          {"proposals", json_of(submission.proposals)}};
}

std::string proposal_text(const Proposals& proposals, const Proposal& proposal, bool with_tasks) {
  std::string text = fmt::format("{}: {}, {}\n", proposal.label(), name_of(proposal.state()), proposal.progress());
  for (const Prerequisite& each : proposal.prerequisites) {
    const PrerequisiteStanding standing = proposals.standing_of(each);
    text += fmt::format("  after {} ({})\n", standing.proposal.label(), standing.text);
  }
  for (const ProposalTask& task : proposal.tasks) {
    if (with_tasks) text += fmt::format("  [{}] {}\n", task.done ? 'x' : ' ', task.text);
  }
  for (const std::string& obstacle : proposals.obstacles(proposal)) text += fmt::format("Blocked: {}.\n", obstacle);
  return printable(text);
}

void require_confirmed(const Proposal& proposal) {
  if (proposal.archived) throw Error(ErrorKind::refused, proposal.label() + " is archived already");
  if (proposal.confirmed) return;
  throw Error(ErrorKind::refused, fmt::format("no person has confirmed {}", proposal.label()),
              fmt::format("Read it with `banyan proposal show {0}`, then run `banyan proposal confirm {0}`.",
                          proposal.label()));
}

void refuse_unless_forced(Request& request, const std::string& what, const std::vector<std::string>& obstacles) {
  if (obstacles.empty()) return;
  const std::string causes = printable(join(obstacles, "; "));
  if (!request.flag("force")) {
    throw Error(ErrorKind::refused, fmt::format("{}: {}", what, causes),
                "Settle that first. To go on regardless, run the `banyan proposal` command with --force.");
  }
  request.notice("warning: " + causes);
}

}  // namespace banyan
