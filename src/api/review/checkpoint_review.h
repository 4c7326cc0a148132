#pragma once

#include "api/review/review_view.h"
#include "checkpoint/checkpoints.h"
#include "session/session_scope.h"

namespace banyan {

/// `is_wanted` may be empty. With `whole`, one file may have all the lines that a review can hold.
Review review_of(const SessionScope& session, const std::vector<Transition>& stretches,
                 const std::function<bool(const std::string& label)>& is_wanted, const std::stop_token& stop,
                 bool whole = false);

}  // namespace banyan
