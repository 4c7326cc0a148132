#pragma once

#include "api/request.h"

namespace banyan {

/// The lines of a text from the argument `offset` on, as many as `limit` and a tool result's size allow, with a last
/// line that gives the total if some are left out.
Reply text_page(const Request& request, std::string_view text);

}  // namespace banyan
