#pragma once

#include <string>
#include <vector>

namespace banyan {

class Request;
class Session;

/// The tools that this session could not use, and so need not pay for in `tools/list`.
std::vector<std::string> unlisted_tools(Request& request, const Session& session);

}  // namespace banyan
