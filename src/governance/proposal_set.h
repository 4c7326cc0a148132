#pragma once

#include "files/writer.h"
#include "governance/proposals.h"

namespace banyan {

/// A proposal that is yet to be created.
struct IntendedProposal {
  std::string project;
  std::string project_id;
  std::string id;
  std::string change;  // of a contract, which needs the proposal
  std::int64_t generation = 0;
  std::vector<Prerequisite> prerequisites;
  Timestamp submitted_at = 0;  // of its set

  std::string label() const { return project + '/' + id; }
};

/// Reads entries, as `PROJECT/ID` or `PROJECT/ID: CHANGE`, and needs, as `PROJECT=OTHER` where OTHER is a project of
/// the set or a proposal that exists. Refuses a project that is read-only or named twice, and a cycle.
std::vector<IntendedProposal> parse_proposal_set(const Proposals& proposals, const Scope& scope,
                                                 const std::vector<std::string>& entries,
                                                 const std::vector<std::string>& needs);

/// Confirming a summary must not confirm documents that the user was never shown.
void refuse_unconfirmed_namesake(const Proposals& proposals, const Root& owner, const std::string& id);

/// Adds the files and prerequisites that are missing, and overwrites nothing. Returns the directory as `root:path`.
std::string write_proposal_files(const Boundary& boundary, FileWriter& writer, const IntendedProposal& proposal);

}  // namespace banyan
