#pragma once

#include "api/shared_arguments.h"

namespace banyan {

class SessionScope;

/// What `banyan mcp` and `banyan tool` pass on to the session that they open.
struct ToolSessionArguments : ScopeArguments, NoCheckpointsArgument {};
BOOST_DESCRIBE_STRUCT(ToolSessionArguments, (ScopeArguments, NoCheckpointsArgument), ());

struct OpenedToolSession {
  std::string session;
  std::string instructions;
};
BOOST_DESCRIBE_STRUCT(OpenedToolSession, (), (session));

/// The tools that a session could not use, and so need not pay for in `tools/list`.
struct UnlistedTools {
  Strings unlisted;
};
BOOST_DESCRIBE_STRUCT(UnlistedTools, (), (unlisted));
Strings unlisted_tools(Request& request, const SessionScope& session);

/// Claude shows a model only the names of other tools, until it asks for one.
bool is_loaded_up_front(std::string_view tool);

}  // namespace banyan
