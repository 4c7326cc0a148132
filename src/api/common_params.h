#pragma once

#include "api/shared_arguments.h"

// UNTYPED: the whole file.
namespace banyan {

inline Param positional(std::string_view name, std::string_view help, ParamType type = ParamType::text) {
  return {.name = name, .help = help, .type = type, .required = true, .positional = true};
}

inline Param optional_positional(std::string_view name, std::string_view help, ParamType type = ParamType::text) {
  return {.name = name, .help = help, .type = type, .positional = true};
}

inline Param naming(std::string_view noun, Param param) {
  param.names = noun;
  return param;
}

inline Param direction_param(std::string_view help = "The direction") {
  return naming("direction", positional("name", help));
}

inline Param existing_agent_param() { return naming("agent", positional("name", "The agent")); }

inline Param add_dir_param() { return params_of<ScopeArguments>()[0]; }
inline Param no_sandbox_param() { return params_of<ScopeArguments>()[1]; }

inline Param approve_param(std::string_view help = "What the agent may do without asking") {
  return {.name = "approve", .help = help, .choices = {"ask", "edits", "all"}};
}

inline Param no_checkpoints_param() { return params_of<NoCheckpointsArgument>()[0]; }

}  // namespace banyan
