#pragma once

#include "direction/direction_lock.h"
#include "session/session.h"

namespace banyan {

/// Whatever lets a session change files holds this first.
[[nodiscard]] inline DirectionWork begin_work(const Session& session) {
  return {session.host().database, session.record().direction_id, session.id()};
}

}  // namespace banyan
