#pragma once

#include "index/wildcard.h"

namespace banyan {

/// A user's pattern for files: a `Wildcard` with `{a,b}`. Without a slash it matches the name at any depth, a final
/// slash means all that is inside, and a first `!` inverts it.
class Glob {
 public:
  /// Throws if the pattern is malformed.
  explicit Glob(std::string_view pattern);

  bool matches(std::string_view relative_path) const;
  /// A quick first test: false if no path with this last component matches.
  bool may_match_name(std::string_view name) const;

 private:
  bool inverted_;
  std::vector<Wildcard> for_names_;
  std::vector<Wildcard> for_paths_;
};

}  // namespace banyan
