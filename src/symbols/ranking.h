#pragma once

#include "symbols/root_symbols.h"

namespace banyan {

struct RankedName {
  double score = 0;
  std::size_t file = 0;  // among those that were ranked
  NameKey name = 0;      // with its role
};

struct Ranking {
  std::vector<RankedName> best;  // the best first
  std::size_t total = 0;
  std::vector<std::string> unmatched_focus;
};

/// Ranks the names that these files define, fields and locals aside, by how many other files use them. A name that
/// several files define counts for less, and tests and examples come last. `focus` holds paths and symbols: those come
/// first, then what they use.
Ranking rank_names(RootSymbols& symbols, const std::vector<const SourceEntry*>& files, const ReferenceCounts& counts,
                   const std::vector<std::string>& focus, std::size_t wanted);

}  // namespace banyan
