#include "api/session/session_fork.h"

#include "chat/chat.h"
#include "governance/proposals.h"
#include "session/narrowing.h"
#include "session/scope_builder.h"
#include "session/sessions.h"
#include "store/database.h"

namespace banyan {

SessionRecord plan_fork(Request& request, const SessionRecord& earlier, const GlobalOptions& options) {
  ScopeBuilder builder(request.services().database, request.caller(), request.notifier());
  if (options.workspace.empty()) {
    builder.follow(earlier, options.direction);
  } else {
    builder.select(options.workspace, options.direction);
  }
  builder.keep_added_roots(earlier);
  for (const auto& directory : request.list("add_dir")) builder.add_directory(request.caller().absolute(directory));
  SessionRecord record = builder.finish(earlier.kind, earlier.sandboxed && !request.flag("no_sandbox"));
  if (earlier.narrowed) {
    if (request.flag("no_sandbox")) {
      throw Error(ErrorKind::refused, "only the sandbox keeps session " + earlier.id + " to what it may write",
                  "Leave out --no-sandbox, or start another chat.");
    }
    record = narrowed_like(record, earlier);
  }
  record.forked_from = earlier.id;
  return record;
}

void save_fork(Request& request, Session& original, const std::shared_ptr<Session>& fork) {
  request.services().database.transaction([&] {
    request.services().sessions.save(fork);
    fork_chat(original, *fork);
    Proposals::note_fork(request.services().database, original.id(), fork->id(), fork->scope().primary());
  });
}

}  // namespace banyan
