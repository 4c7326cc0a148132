#pragma once

#include "governance/proposals.h"
#include "governance/spec_delta.h"

namespace banyan {

struct SpecUpdate {
  std::string path;    // relative to the owner
  std::string before;  // the file's bytes
  std::string after;   // empty if the spec is retired
  bool is_new = false;
  SpecDelta delta;
};

/// What archiving a proposal would do. Making one changes nothing.
struct ArchivePlan {
  Root owner;
  std::string id;
  std::string destination;  // relative to the owner
  std::vector<SpecUpdate> specs;
  std::vector<std::string> obstacles;  // that only --force gets past
  std::vector<std::string> warnings;
};

/// Only the move into the archive, for a proposal that is given up.
ArchivePlan plan_drop(const Boundary& boundary, const Proposal& proposal);

/// Throws, with the requirement's name, if a delta does not fit its spec.
ArchivePlan plan_archive(const Boundary& boundary, const Proposal& proposal);

}  // namespace banyan
