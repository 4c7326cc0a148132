#pragma once

#include "api/operation.h"
#include "direction/ledger_text.h"

namespace banyan {

/// {goal, facts, assumptions, criteria, steps}
json::object ledgers_json(const Ledgers& ledgers);

}  // namespace banyan
