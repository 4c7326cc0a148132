#pragma once

#include "direction/merge/merge_host.h"
#include "session/session_scope.h"

namespace banyan {

/// Of the work tree that `git` is in, after the user's hooks, name and signing are put back in its view.
Customs commit_customs(const SessionScope& session, const Git& git, const fs::path& work_tree);

}  // namespace banyan
