#include "api/proposal/proposal_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/shell.h"
#include "base/text.h"
#include "chat/chat.h"
#include "session/sessions.h"

namespace banyan {

ShownProposal shown_proposal(const Proposals& proposals, const Proposal& proposal) {
  const auto obstacles = proposals.obstacles(proposal);
  ShownProposal shown{
      .proposal = proposal.label(),
      .project = proposal.owner.name,
      .project_id = proposal.owner.project_id,
      .id = proposal.id,
      .path = proposal.owner.path / proposal.directory,
      .summary = proposals.summary(proposal),
      .state = proposal.state(),
      .tasks_done = proposal.tasks_done(),
      .tasks_total = proposal.tasks.size(),
      .tasks = proposal.tasks,
      .obstacles = obstacles,
      .can_apply = proposal.confirmed && proposal.owner.writable && !proposal.is_applied() && obstacles.empty(),
      .apply_sessions = proposals.apply_sessions(proposal),
      .progress = proposal.progress(),
      .place = proposal.owner.name + ':' + proposal.directory};
  for (const Prerequisite& each : proposal.prerequisites) {
    const PrerequisiteStanding standing = proposals.standing_of(each);
    shown.prerequisites.push_back(
        {standing.proposal.label(), standing.applied, std::string(standing.state), standing.text});
  }
  return shown;
}

LiveProposal live_proposal(Request& request, const Proposals& proposals, const Proposal& proposal) {
  LiveProposal live{shown_proposal(proposals, proposal)};
  live.running_session = unless_empty(session_applying(request, proposals, proposal));
  if (live.running_session) {
    live.can_apply = false;
    live.obstacles.push_back(applying_obstacle(*live.running_session));
  }
  return live;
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

std::string proposal_text(const LiveProposal& proposal, bool with_tasks) {
  std::string text = fmt::format("{}: {}, {}\n", proposal.proposal, word_of(proposal.state), proposal.progress);
  for (const auto& each : proposal.prerequisites)
    text += fmt::format("  after {} ({})\n", each.proposal, each.standing);
  for (const ProposalTask& task : proposal.tasks) {
    if (with_tasks) text += fmt::format("  [{}] {}\n", task.done ? 'x' : ' ', task.text);
  }
  const std::size_t lasting = proposal.obstacles.size() - (proposal.running_session ? 1 : 0);
  for (const std::string& obstacle : std::span(proposal.obstacles).first(lasting))
    text += fmt::format("Blocked: {}.\n", obstacle);
  return printable(text);
}

void require_confirmed(const Proposal& proposal) {
  if (proposal.archived) throw Error(ErrorKind::refused, proposal.label() + " is archived already");
  if (proposal.confirmed) return;
  throw Error(ErrorKind::refused, fmt::format("no person has confirmed {}", proposal.label()),
              fmt::format("Read it with `banyan proposal show {0}`, then run `banyan proposal confirm {0}`.",
                          proposal.label()));
}

void refuse_unless_forced(Request& request, bool force, std::string_view verb, const Proposal& proposal,
                          const Strings& obstacles) {
  if (obstacles.empty()) return;
  const std::string causes = printable(join(obstacles, "; "));
  if (!force) {
    throw Error(ErrorKind::refused,
                fmt::format("{} cannot be {}: {}", proposal.label(), verb == "apply" ? "applied" : "archived", causes),
                fmt::format("Settle that first, or go on regardless with `banyan proposal {} {} --force`.", verb,
                            shell_word(proposal.label())));
  }
  request.notice("warning: " + causes);
}

}  // namespace banyan
