#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sandbox/sandbox.h"

namespace banyan {

/// For the output of a command that may have failed for want of a withheld credential, what would let it through.
std::optional<std::string> advise_on_login(std::string_view output, const SandboxPolicy& policy);

}  // namespace banyan
