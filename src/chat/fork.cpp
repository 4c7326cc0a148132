#include "chat/fork.h"

#include "base/error.h"
#include "chat/chat_details.h"
#include "chat/chat_record.h"
#include "chat/transcript.h"
#include "governance/proposals.h"
#include "session/narrowing.h"
#include "store/database.h"

namespace banyan {

SessionRecord plan_fork(Database& database, const SessionRecord& earlier, const ScopeChoice& choice,
                        const Caller& caller, ScopeBuilder::Warn warn) {
  ScopeBuilder builder(database, caller, std::move(warn));
  if (choice.workspace.empty()) {
    builder.follow(earlier, choice.direction);
  } else {
    builder.select(choice.workspace, choice.direction);
  }
  builder.keep_added_roots(earlier);
  for (const auto& directory : choice.add_dir) builder.add_directory(caller.absolute(directory));
  SessionRecord record = builder.finish(earlier.kind, earlier.sandboxed && !choice.no_sandbox);
  if (earlier.narrowed) {
    if (choice.no_sandbox) {
      throw Error(ErrorKind::refused, "only the sandbox keeps session " + earlier.id + " to what it may write",
                  "Leave out --no-sandbox, or start another chat.");
    }
    record = narrowed_like(record, earlier);
  }
  record.forked_from = earlier.id;
  return record;
}

void save_fork(Sessions& sessions, Session& original, const std::shared_ptr<Session>& fork) {
  Database& database = original.host().database;
  const Transcript transcript(database, original.id());
  database.transaction([&] {
    sessions.save(fork);
    if (const std::string agent = load_chat_record(database, original.id()).agent; !agent.empty()) {
      transcript.copy_to(fork->id());
      copy_images(database, original.id(), fork->id());
      ChatDetails(database, original.id()).copy_to(fork->id());
      save_chat_record(database, fork->id(),
                       {.agent = agent, .fork_point = transcript.turn_open() ? 0 : transcript.prompt_seq()});
    }
    Proposals::note_fork(database, original.id(), fork->id(), fork->scope().primary());
  });
}

}  // namespace banyan
