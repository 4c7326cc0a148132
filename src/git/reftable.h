#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "git/refs.h"

namespace banyan {

/// What a stack of reftables holds. HEAD is among the refs.
struct ReftableContents {
  Refs refs;
  std::vector<std::string> stash_log;  // as the lines of `logs/refs/stash` would be
};

/// Takes the tables' bytes in the order of `tables.list`. Throws if one is damaged.
ReftableContents parse_reftables(const std::vector<std::string>& tables);

}  // namespace banyan
