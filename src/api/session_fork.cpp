#include "api/session_fork.h"

#include "session/chat.h"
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
  record.forked_from = earlier.id;
  return record;
}

void save_fork(Request& request, Session& original, const std::shared_ptr<Session>& fork) {
  request.services().database.transaction([&] {
    request.services().sessions.save(fork);
    fork_chat(original, *fork);
  });
}

}  // namespace banyan
