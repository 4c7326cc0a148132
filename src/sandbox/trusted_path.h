#pragma once

#include "sandbox/sandbox.h"

namespace banyan {

/// The caller's PATH without what lies in a checkout or where a session can write, for a program that runs unconfined.
std::string trusted_search_path(const SandboxPolicy& policy);

}  // namespace banyan
