#pragma once

#include "api/services.h"
#include "base/time.h"

namespace banyan {

/// Deletes a few of the sessions that have had no chat, were long unused at this time, and that nothing needs.
/// True if there may be more. Few, since the store is held meanwhile.
bool expire_some_sessions(const Services& services, Timestamp time);

}  // namespace banyan
