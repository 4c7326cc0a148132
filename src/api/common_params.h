#pragma once

#include "api/operation.h"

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

// `Request::session` reads these two.
inline Param add_dir_param() { return {"add_dir", "One more writable root, for this session only", ParamType::list}; }
inline Param no_sandbox_param() { return {"no_sandbox", "Leave the session's processes unconfined", ParamType::flag}; }

inline Param approve_param(std::string_view help = "What the agent may do without asking") {
  return {.name = "approve", .help = help, .choices = {"ask", "edits", "all"}};
}

inline Param no_checkpoints_param() {
  return {"no_checkpoints", "Disable checkpoints for the session; its changes cannot be undone", ParamType::flag};
}

}  // namespace banyan
