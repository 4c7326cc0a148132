#pragma once

#include "governance/spec_delta.h"

namespace banyan {

struct MergedSpec {
  std::string text;
  bool changed = false;               // not if the spec held all of the delta already
  bool emptied = false;               // no requirement is left
  bool has_more = false;              // it holds more than a title, a purpose and requirements
  std::vector<std::string> absent;    // REMOVED requirements that the spec does not have
  std::vector<std::string> warnings;  // of text that goes with a requirement
};

/// A spec without requirements, as OpenSpec begins one.
std::string new_spec_text(std::string_view capability, std::string_view proposal, const SpecDelta& delta);

/// Renames, removes, modifies and adds, in that order. Throws with the name of a requirement that does not fit.
MergedSpec merge_spec(std::string_view spec, const SpecDelta& delta);

}  // namespace banyan
