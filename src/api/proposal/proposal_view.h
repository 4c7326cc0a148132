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

json::object proposal_json(const Proposals& proposals, const Proposal& proposal);
/// With what the daemon is doing about it now.
json::object live_proposal_json(Request& request, const Proposals& proposals, const Proposal& proposal);
struct SubmittedProposal {
  std::string proposal;
  std::string project;
  std::string project_id;
  std::string id;
  std::string change;
  Strings prerequisites;
};
BOOST_DESCRIBE_STRUCT(SubmittedProposal, (), (proposal, project, project_id, id, change, prerequisites));
SubmittedProposal json_view(const IntendedProposal& intended);

json::object submission_json(const Submission& submission);

/// Its state, prerequisites, obstacles and tasks.
std::string proposal_text(const Proposals& proposals, const Proposal& proposal, bool with_tasks = true);

/// The Apply session that is in a turn on it; empty if none is.
std::string session_applying(Request& request, const Proposals& proposals, const Proposal& proposal);
std::string applying_obstacle(const std::string& session);

/// Throws, and says how a person confirms it, unless one has.
void require_confirmed(const Proposal& proposal);

/// Throws with the obstacles, unless there are none or the argument `force` is given. Then they are only mentioned.
void refuse_unless_forced(Request& request, const std::string& what, const std::vector<std::string>& obstacles);

}  // namespace banyan
