#pragma once

#include "symbols/symbol_index.h"

namespace banyan {

inline constexpr std::size_t smallest_map_budget = 200;

struct MapRequest {
  std::string label;               // what goes before its paths, as `web:` or `web:lib/`
  std::vector<std::string> focus;  // paths in the root, and symbols
  std::size_t budget = 0;          // in bytes
};

struct RepoMap {
  std::string text;  // within the budget, with what it says of the rest
  std::size_t files = 0;
  std::size_t files_shown = 0;
  std::size_t symbols = 0;
  std::size_t symbols_shown = 0;
  std::size_t unparsed = 0;          // files that the deadline left
  std::vector<std::string> nested;   // the repositories and other roots that it stops at
  std::vector<std::string> skipped;  // files, each with the cause
  std::vector<std::string> unmatched_focus;
};

/// The lines that define a root's most used symbols, by file; then, if there is room, the paths of its other files.
/// The root may be made up for a folder within one.
RepoMap map_root(SymbolIndex& index, const SymbolContext& context, const Root& root, const MapRequest& request);

}  // namespace banyan
