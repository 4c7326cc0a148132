#pragma once

#include "api/arguments.h"

namespace banyan {

struct NamedAgent {
  BANYAN_POSITIONAL(std::string, name, "The agent", .names = "agent");
};
BOOST_DESCRIBE_STRUCT(NamedAgent, (), (name));

struct LoginPlan {
  Strings command;
};
BOOST_DESCRIBE_STRUCT(LoginPlan, (), (command));

}  // namespace banyan
