#pragma once

#include "checkpoint/checkpoints.h"
#include "turn/guard/baseline.h"

namespace banyan {

class SessionScope;

/// What is known of who changed the files since a baseline.
struct Authorship {
  std::int64_t turn = 0;
  std::optional<Transition> whole;  // the turn so far, if it has checkpoints
  std::vector<Transition> gaps;     // the earliest first
  bool is_unsure = false;
  Timestamp sure_until = INT64_MAX;  // for a turn that was cut off
};

struct ChangedControl {
  fs::path path;
  Control now;
  ControlVersion before;   // as the turn found it, or as someone else then made it
  bool is_unsure = false;  // the change may be the user's
};

/// Those that the session's processes or tools may have changed.
std::vector<ChangedControl> changed_controls(const SessionScope& session, const Baseline& baseline,
                                             const Controls& present, const Authorship& authorship);

}  // namespace banyan
