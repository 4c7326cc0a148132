#pragma once

#include <string>
#include <vector>

#include "session/session.h"

namespace banyan {

struct RootState {
  const Root* root;
  std::string version_control;  // "git", "jj", "hg", "svn" or "none"
  std::string commit;           // of a git root that has one
};

std::vector<RootState> root_states(const SessionScope& session);

/// What a model is told of the scope: each root's name, path, access, version control and commit.
std::string describe_roots(const Scope& scope, const std::vector<RootState>& states);

/// What a person is shown of the scope as a session starts.
std::string scope_summary(const SessionRecord& record);

}  // namespace banyan
