#pragma once

#include "api/request.h"
#include "api/tools/tool_paths.h"
#include "governance/submissions.h"

namespace banyan {

/// The proposals in a request's scope.
struct ScopedProposals {
  explicit ScopedProposals(Request& request)
      : boundary(boundary_of(request)), all(request.services().database, boundary) {}
  ScopedProposals(const ScopedProposals&) = delete;
  ScopedProposals& operator=(const ScopedProposals&) = delete;

  Boundary boundary;
  Proposals all;
};

BOOST_DESCRIBE_STRUCT(ProposalTask, (), (text, done));

struct ShownPrerequisite {
  std::string proposal;
  bool applied = false;
  std::string state;
  std::string standing;
};
BOOST_DESCRIBE_STRUCT(ShownPrerequisite, (), (proposal, applied, state, standing));

struct ShownProposal {
  std::string proposal;
  std::string project;
  std::string project_id;
  std::string id;
  fs::path path;
  std::string summary;
  ProposalState state{};
  std::size_t tasks_done = 0;
  std::size_t tasks_total = 0;
  std::vector<ProposalTask> tasks;
  std::vector<ShownPrerequisite> prerequisites;
  Strings obstacles;
  bool can_apply = false;
  Strings apply_sessions;
  std::string progress;
  std::string place;  // as `root:path`
};
BOOST_DESCRIBE_STRUCT(ShownProposal, (),
                      (proposal, project, project_id, id, path, summary, state, tasks_done, tasks_total, tasks,
                       prerequisites, obstacles, can_apply, apply_sessions));

/// With what the daemon is doing about it now.
struct LiveProposal : ShownProposal {
  std::optional<std::string> running_session;  // which is then the last of the obstacles
};
BOOST_DESCRIBE_STRUCT(LiveProposal, (ShownProposal), (running_session));

ShownProposal shown_proposal(const Proposals& proposals, const Proposal& proposal);
LiveProposal live_proposal(Request& request, const Proposals& proposals, const Proposal& proposal);

/// Its state, prerequisites, obstacles and tasks.
std::string proposal_text(const LiveProposal& proposal, bool with_tasks = true);

struct SubmittedProposal : IntendedProposal {
  std::string proposal() const { return label(); }
  Strings prerequisites() const { return mapped(IntendedProposal::prerequisites, &Prerequisite::label); }
};
BOOST_DESCRIBE_STRUCT(SubmittedProposal, (), (proposal, project, project_id, id, change, prerequisites));
inline SubmittedProposal json_view(const IntendedProposal& intended) { return {intended}; }

struct ShownSubmission : Submission {
  IsoTime submitted_at() const { return {Submission::submitted_at}; }
};
BOOST_DESCRIBE_STRUCT(ShownSubmission, (), (id, session, kind, title, text, state, submitted_at, proposals));
inline ShownSubmission json_view(const Submission& submission) { return {submission}; }

/// The Apply session that is in a turn on it; empty if none is.
std::string session_applying(Request& request, const Proposals& proposals, const Proposal& proposal);
std::string applying_obstacle(const std::string& session);

/// Throws, and says how a person confirms it, unless one has.
void require_confirmed(const Proposal& proposal);

/// Throws with the obstacles, unless there are none. With `force` they are only mentioned.
void refuse_unless_forced(Request& request, bool force, std::string_view verb, const Proposal& proposal,
                          const Strings& obstacles);

struct NamedProposal {
  BANYAN_POSITIONAL(std::string, proposal, "PROJECT/ID");
};
BOOST_DESCRIBE_STRUCT(NamedProposal, (), (proposal));

}  // namespace banyan
