#pragma once

#include <string_view>

#include "session/record.h"

namespace banyan {

// Each gives the record of a new chat session that can do no more than `wider`. Pass it to `Sessions::draft`.

/// With the same scope and sandbox.
SessionRecord same_scope_record(const SessionRecord& wider);

/// With the same roots, of which it writes only the project named, which becomes its primary and active one; or none,
/// if the name is empty. It is always sandboxed, since nothing else would hold it to that, and shares no cache and no
/// agent state with sessions that can write more. Throws if `wider` cannot write the project.
SessionRecord narrowed_record(const SessionRecord& wider, std::string_view writable_project);

/// `fork`, with no more to write than the narrowed session that it continues.
SessionRecord narrowed_like(const SessionRecord& fork, const SessionRecord& earlier);

}  // namespace banyan
