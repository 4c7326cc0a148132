#pragma once

#include "api/arguments.h"

// An operation takes these by having one as a member of its argument struct.
namespace banyan {

/// `Request::session` acts on them.
struct ScopeArguments {
  BANYAN_OPTION(Strings, add_dir, "One more writable root, for this session only");
  BANYAN_OPTION(bool, no_sandbox, "Leave the session's processes unconfined");
};
BOOST_DESCRIBE_STRUCT(ScopeArguments, (), (add_dir, no_sandbox));

/// `apply_no_checkpoints` acts on it.
struct NoCheckpointsArgument {
  BANYAN_OPTION(bool, no_checkpoints, "Disable checkpoints for the session; its changes cannot be undone");
};
BOOST_DESCRIBE_STRUCT(NoCheckpointsArgument, (), (no_checkpoints));

/// `task_to_start` acts on it.
struct TaskArgument {
  BANYAN_OPTION(std::optional<std::string>, task, "Start from this task of the workspace");
};
BOOST_DESCRIBE_STRUCT(TaskArgument, (), (task));

// The only argument of several tools, whose summaries explain it.
struct PathArgument {
  BANYAN_REQUIRED(std::string, path, "");
};
BOOST_DESCRIBE_STRUCT(PathArgument, (), (path));

struct IdArgument {
  BANYAN_REQUIRED(std::string, id, "");
};
BOOST_DESCRIBE_STRUCT(IdArgument, (), (id));

}  // namespace banyan
