#pragma once

#include "direction/direction.h"

namespace banyan {

/// Turns what names a mainline into what names its copy in a direction.
class Relocation {
 public:
  explicit Relocation(const Direction& direction);

  /// For a normal, absolute path. One that the direction has no copy of stays as it is.
  fs::path path(const fs::path& original) const;

  /// What the copy of the mainline's link at `link` must hold, to lead to the same place or to the copy of that.
  fs::path link_target(const fs::path& link, const fs::path& target) const;

  std::string text(std::string_view original) const;

 private:
  struct Move {
    std::string from;
    std::string to;
  };

  std::vector<Move> moves_;  // inner ones first
};

/// Where a link of the mainline leads, with the folders on the way in their canonical spelling.
fs::path link_destination(const fs::path& link, const fs::path& target);

}  // namespace banyan
