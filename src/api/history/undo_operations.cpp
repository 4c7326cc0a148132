// The two commands that put files back.

#include "api/history/put_back_service.h"
#include "api/progress.h"
#include "api/typed.h"
#include "base/text.h"

namespace banyan {
namespace {

UndoReply undo_for_client(Request& request, const UndoArguments& given) {
  const auto named = request.named_session();
  const auto asking = named ? named : request.session();
  asking->set_caller(request.caller());
  show_progress(request, "putting files back");
  return undo_turn(*asking, named != nullptr, given, asker_of(request));
}

std::string undo_text(const UndoReply& reply) {
  if (reply.command_for_rest.empty()) return put_back_text(reply);
  return fmt::format("{}It is only partly undone. {} offers the rest: {}.\n", put_back_text(reply),
                     reply.command_for_rest, name_some(reply.turn.undo.remainder));
}

RestoreReply restore_for_client(Request& request, const RestoreArguments& given) {
  show_progress(request, "putting files back");
  return restore_files(*request.session(), given, asker_of(request));
}

}  // namespace

Operations undo_operations() {
  return {
      {.name = "checkpoint.restore",
       .reach = Reach::direction,
       .effect = Effect::writes,
       .summary = "Make files as they were in a checkpoint; `banyan undo` takes that back",
       .handler = handler_of<restore_for_client, put_back_text>},
      {.name = "undo",
       .reach = Reach::direction,
       .effect = Effect::writes,
       .summary = "Take back the latest turn that changed something, or that of the session that -s names",
       .handler = handler_of<undo_for_client, undo_text>},
  };
}

}  // namespace banyan
