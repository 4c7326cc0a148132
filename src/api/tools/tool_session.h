#pragma once

#include "api/shared_arguments.h"

namespace banyan {

/// What `banyan mcp` and `banyan tool` pass on to the session that they open.
struct ToolSessionArguments : ScopeArguments, NoCheckpointsArgument {};
BOOST_DESCRIBE_STRUCT(ToolSessionArguments, (ScopeArguments, NoCheckpointsArgument), ());

struct OpenedToolSession {
  std::string session;
  std::string instructions;
};
BOOST_DESCRIBE_STRUCT(OpenedToolSession, (), (session));

struct UnlistedTools {
  Strings unlisted;
};
BOOST_DESCRIBE_STRUCT(UnlistedTools, (), (unlisted));

}  // namespace banyan
