#pragma once

#include "api/operation.h"
#include "team/step_members.h"

namespace banyan {

/// {goal, facts, assumptions, criteria, steps}
json::object ledgers_json(const Ledgers& ledgers, const std::vector<Member>& members);

}  // namespace banyan
