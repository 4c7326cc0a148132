#pragma once

#include "governance/spec_text.h"

namespace banyan {

struct RequirementRename {
  std::string from;
  std::string to;
};

/// What a proposal changes in one spec.
struct SpecDelta {
  std::string purpose;  // for a spec that is new
  bool purpose_usable = false;
  std::vector<RequirementRename> renamed;
  std::vector<std::string> removed;
  std::vector<Requirement> modified;
  std::vector<Requirement> added;
  std::vector<std::string> unread;  // lines that seem meant as changes, and are none

  bool empty() const { return renamed.empty() && removed.empty() && modified.empty() && added.empty(); }
};

/// Throws, with the requirement's name, if the delta contradicts itself or holds a requirement that would be lost.
SpecDelta parse_spec_delta(std::string_view text);

/// Whether it has an ADDED, MODIFIED, REMOVED or RENAMED section.
bool has_delta_section(std::string_view text);

[[noreturn]] void refuse_requirement(std::string_view name, std::string_view why);

}  // namespace banyan
