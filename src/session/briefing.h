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

/// When to prefer Banyan's tools to a shell, which a model would otherwise always use.
inline constexpr std::string_view tool_advice =
    "Prefer these tools of Banyan's to the shell, since each covers all roots in one call: `grep` to search, "
    "`find_definition` to locate a symbol, and `find_references` before you change one, since its callers may be in "
    "another root.\nAfter a change, call `test` without a root: it runs the changed projects and those that depend on "
    "them.\n";

/// What a person is shown of the scope as a session starts.
std::string scope_summary(const SessionRecord& record);

}  // namespace banyan
