// The user's prompts: sending them, queueing them, and going back to one.
#include <fmt/format.h>

#include <algorithm>

#include "api/history/put_back_service.h"
#include "api/session/chat_choices.h"
#include "api/session/chat_replies.h"
#include "api/session/latest_chat.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/base64.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/rewind.h"
#include "prompt/image.h"
#include "team/orchestrator_brief.h"
#include "team/team.h"

namespace banyan {
namespace {

struct TurnPolicyArguments : ChatApproval {
  BANYAN_OPTION(bool, attended, "Let permission requests wait for an answer");
};
BOOST_DESCRIBE_STRUCT(TurnPolicyArguments, (ChatApproval), (attended));

struct ChatPromptArguments : TurnPolicyArguments {
  BANYAN_REQUIRED(std::string, text, "The prompt");
  BANYAN_OPTION(Strings, images, "Each as base64, or by the id that it has in this session");
  BANYAN_OPTION(std::string, key, "A prompt that repeats this key is not taken again");
  BANYAN_OPTION(bool, queue, "During a turn, queue it");
  BANYAN_OPTION(bool, steer, "During a turn, give it to the agent at once if it allows that, and else queue it");
};
BOOST_DESCRIBE_STRUCT(ChatPromptArguments, (TurnPolicyArguments), (text, images, key, queue, steer));

SentPrompt prompt_chat(Request& request, const ChatPromptArguments& given) {
  FollowUps::Offer offer{given.text, given.images, given.key};
  if (trim(given.text).empty() && !given.images.empty()) offer.text = "See what is attached.";
  if (given.queue) offer.during_turn = FollowUps::DuringTurn::queue;
  if (given.steer) offer.during_turn = FollowUps::DuringTurn::steer;
  return send_user_prompt(request, request.session(), given.approve, given.attended,
                          [&](FollowUps& prompts, const auto& begin) { return prompts.send(offer, begin); });
}

struct NamedFollowUp {
  BANYAN_REQUIRED(std::string, id, "The follow-up");
};
BOOST_DESCRIBE_STRUCT(NamedFollowUp, (), (id));

struct FollowUpSendArguments : NamedFollowUp, TurnPolicyArguments {};
BOOST_DESCRIBE_STRUCT(FollowUpSendArguments, (NamedFollowUp, TurnPolicyArguments), ());

SentPrompt send_follow_up(Request& request, const FollowUpSendArguments& given) {
  return send_user_prompt(request, request.session(), given.approve, given.attended,
                          [&](FollowUps& prompts, const auto& begin) { return prompts.send_now(given.id, begin); });
}

struct FollowUpEditArguments : NamedFollowUp {
  BANYAN_REQUIRED(std::string, text, "Its new text");
};
BOOST_DESCRIBE_STRUCT(FollowUpEditArguments, (NamedFollowUp), (text));

TextOnly edit_follow_up(Request& request, const FollowUpEditArguments& given) {
  request.required_session()->part<FollowUps>()->edit(given.id, given.text);
  return {};
}

TextOnly remove_follow_up(Request& request, const NamedFollowUp& given) {
  request.required_session()->part<FollowUps>()->remove(given.id);
  return {};
}

struct NamedImage {
  BANYAN_REQUIRED(std::string, id, "The image");
};
BOOST_DESCRIBE_STRUCT(NamedImage, (), (id));

struct EncodedImage {
  std::string type;
  std::string data;
};
BOOST_DESCRIBE_STRUCT(EncodedImage, (), (type, data));

EncodedImage read_chat_image(Request& request, const NamedImage& given) {
  const std::string bytes = image_bytes(request.services().database, request.required_session()->id(), given.id);
  return {std::string(image_type(bytes)), base64(bytes)};
}

PromptList list_prompts(Request& request) {
  PromptList list{standing_prompts(Transcript(request.services().database, request.required_session()->id()))};
  return list;
}

struct RewindArguments {
  BANYAN_REQUIRED(std::int64_t, seq, "The prompt to go back to", .minimum = 1);
  BANYAN_OPTION(bool, keep_files, "Go back in the conversation alone");
  BANYAN_OPTION(bool, except_changed, "Leave the files that were changed since as they are");
  BANYAN_OPTION(bool, dry_run, "Only show what would change");
};
BOOST_DESCRIBE_STRUCT(RewindArguments, (), (seq, keep_files, except_changed, dry_run));

/// False if some of the turns' changes stay.
bool rewind_files(Request& request, const SessionScope& session, const UndoChoice& choice, const RewindArguments& given,
                  Rewound& reply) {
  if (choice.bursts.empty()) {
    std::ranges::for_each(choice.notices, request.notifier());
    reply.notices = choice.notices;
    return choice.notices.empty();
  }
  const UndoArguments arguments{.except_changed = given.except_changed,
                                .how = PutBackArguments{.dry_run = given.dry_run}};
  const UndoReply undone = undo_chosen(session, choice, arguments, asker_of(request));
  const auto shown = [](const FileChange& change) { return json_view(change); };
  reply.files = mapped(undone.files, shown);
  reply.conflicts = mapped(undone.conflicts, shown);
  const std::string git = list_git_changes(undone.git);
  for (const std::string_view line : split(git, '\n')) reply.git.emplace_back(line);
  reply.notices = undone.notices;
  for (const SkippedPath& path : undone.skipped)
    reply.notices.push_back(fmt::format("Left alone: {}: {}.", path.label, path.cause));
  reply.report = put_back_text(undone);
  // Files that are back already are no failure.
  if (!undone.conflicts.empty() || (undone.exit_code != 0 && !undone.plan_is_empty)) reply.exit_code = 1;
  return undone.skipped.empty() && !given.except_changed && choice.notices.empty();
}

/// The files go first. If the daemon dies in between, the same rewind finds them done, and does the rest.
Rewound rewind_chat(Request& request, const RewindArguments& given) {
  const auto session = request.session();
  const auto chat = session->part<Chat>();
  const auto follow_ups = session->part<FollowUps>();
  const auto no_prompts = follow_ups->hold();
  chat->require_idle();
  const auto work = session->begin_work();
  const auto prompts = standing_prompts(chat->transcript());
  const auto prompt = std::ranges::find(prompts, given.seq, &Event::seq);
  if (prompt == prompts.end()) {
    throw Error(ErrorKind::not_found, "there is no such prompt to go back to", "An earlier rewind may have left it.");
  }
  Rewound reply{.text = prompt->text, .images = prompt->images};
  const bool files_are_back =
      !given.keep_files &&
      rewind_files(request, *session, turns_to_rewind(*session, chat->transcript(), given.seq), given, reply);
  if (given.dry_run || reply.exit_code != 0) return reply;
  chat->rewind(given.seq, !files_are_back);
  reply.rewound = true;
  return reply;
}

}  // namespace

ChatQueue queue_of(Session& session) {
  ChatQueue found{stored_follow_ups(session.host().database, session.id())};
  const auto follow_ups = session.existing_part<FollowUps>();
  found.queue_held = !found.queue.empty() && !(follow_ups && follow_ups->busy());
  return found;
}

Operations chat_prompt_operations() {
  return {
      {.name = "chat.prompt",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Begin a turn, which goes on without this client, or follow up on the running one",
       .handler = handler_of<prompt_chat>},
      {.name = "chat.queue.send",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Steer the running turn with a follow-up, or begin a turn with it",
       .handler = handler_of<send_follow_up>},
      {.name = "chat.queue.edit",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Change the text of a follow-up",
       .handler = handler_of<edit_follow_up>},
      {.name = "chat.queue.remove",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Drop a follow-up",
       .handler = handler_of<remove_follow_up>},
      {.name = "chat.image",
       .door = Door::internal,
       .summary = "Read an image that came with a prompt",
       .handler = handler_of<read_chat_image>},
      {.name = "chat.prompts",
       .door = Door::internal,
       .summary = "List the prompts that a rewind can go back to",
       .handler = handler_of<list_prompts>},
      {.name = "chat.rewind",
       .door = Door::internal,
       .effect = Effect::writes,
       .summary = "Take the files and the conversation back to before a prompt",
       .handler = handler_of<rewind_chat, &Rewound::report>},
  };
}

}  // namespace banyan
