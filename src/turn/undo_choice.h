#pragma once

#include "session/session.h"
#include "turn/turn_log.h"

namespace banyan {

struct UndoRequest {
  bool own_turns = false;  // only the session's, not all in its roots
  std::int64_t turn = 0;   // this one, not the latest
  bool whole = false;      // with the earlier bursts of its run or connection
};

struct UndoChoice {
  std::vector<TurnRecord> bursts;    // the latest first
  std::size_t earlier_bursts = 0;    // of the same run or connection, which stay in place
  std::vector<std::string> notices;  // on the later turns that were passed over
};

/// Which turn an undo means. Throws if there is none, or if the latest may not be the one that is meant.
UndoChoice choose_undo(const SessionScope& asking, const UndoRequest& request);

}  // namespace banyan
