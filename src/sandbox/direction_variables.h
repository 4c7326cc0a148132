#pragma once

#include "os/caller.h"
#include "scope/scope.h"

namespace banyan {

/// Makes an environment that the user has activated in a mainline the direction's copy of it, where there is one.
void activate_copied_environments(const Scope& scope, Environment& env);

}  // namespace banyan
