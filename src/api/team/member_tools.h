#pragma once

#include <string>
#include <vector>

namespace banyan {

class Request;
class SessionScope;

/// The tools that this session could not use, and so need not pay for in `tools/list`.
std::vector<std::string> unlisted_tools(Request& request, const SessionScope& session);

}  // namespace banyan
