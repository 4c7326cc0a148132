// Following a chat and bringing it to a halt. None of this requires a fresh scope.
#include <algorithm>

#include "api/session/attention.h"
#include "api/session/chat_replies.h"
#include "api/typed.h"
#include "chat/chat.h"

namespace banyan {
namespace {

constexpr std::int64_t longest_poll_ms = 60'000;

struct SeenEvents {
  BANYAN_OPTION(std::int64_t, after, "The last sequence number seen");
};
BOOST_DESCRIBE_STRUCT(SeenEvents, (), (after));

struct ChatEventsArguments : SeenEvents {
  BANYAN_OPTION(std::int64_t, wait_ms, "How long to wait for a running turn's next event");
  BANYAN_OPTION(bool, peek, "Leave the chat unread");
};
BOOST_DESCRIBE_STRUCT(ChatEventsArguments, (SeenEvents), (wait_ms, peek));

EventPage chat_events(Request& request, const ChatEventsArguments& given) {
  const auto session = request.required_session();
  const auto chat = session->part<Chat>();
  const std::chrono::milliseconds wait(std::min(given.wait_ms, longest_poll_ms));
  const auto follow_ups = session->existing_part<FollowUps>();
  if (chat->turn_running() || (follow_ups && follow_ups->busy()))
    chat->transcript().wait_after(given.after, wait, request.stop());
  // A follow-up leaves the queue only once its turn runs, so a client sees the one or the other.
  ChatQueue queue = queue_of(*session);
  // Read before the events, so that a client never takes a turn for over while some of its events are unsent.
  const bool running = chat->turn_running();
  auto events = chat->transcript().page_after(given.after);
  const bool more = !events.empty() && events.back().seq < chat->transcript().last_seq();
  if (!given.peek && !running && !more)
    mark_chat_read(request.services(), session->id(), events.empty() ? given.after : events.back().seq);
  return {std::move(queue), session->id(), std::move(events), running, more};
}

struct EarlierTurnsArguments {
  BANYAN_OPTION(std::int64_t, turns, "How many", .minimum = 1) = 1;
  BANYAN_OPTION(std::int64_t, before, "Count back from this sequence number") = INT64_MAX;
};
BOOST_DESCRIBE_STRUCT(EarlierTurnsArguments, (), (turns, before));

SeenEvents find_earlier_turns(Request& request, const EarlierTurnsArguments& given) {
  const Transcript transcript(request.services().database, request.required_session()->id());
  const std::int64_t start = transcript.prompt_seq(given.turns, given.before);
  return {transcript.prompt_seq(1, start) > 0 ? start - 1 : 0};
}

TextOnly await_chat_event(Request& request, const SeenEvents& given) {
  const auto session = request.required_session();
  while (!request.stop().stop_requested()) {
    const auto chat = session->part<Chat>();  // anew, since stopping the session replaces it
    if (chat->transcript().last_seq() > given.after) return {};
    chat->transcript().wait_after(given.after, std::chrono::seconds(1), request.stop());
  }
  throw Error(ErrorKind::cancelled, "cancelled");
}

TextOnly cancel_chat_turn(Request& request) {
  request.required_session()->part<Chat>()->cancel_turn();
  return {};
}

TextOnly release_chat_agent(Request& request) {
  request.required_session()->part<Chat>()->release_agent();
  return {};
}

}  // namespace

Operations chat_follow_operations() {
  return {
      {.name = "chat.events",
       .door = Door::internal,
       .summary = "Read the transcript from a sequence number on",
       .handler = handler_of<chat_events>},
      {.name = "chat.earlier",
       .door = Door::internal,
       .summary = "Give the sequence number after which the last turns begin, or 0 if they are all",
       .handler = handler_of<find_earlier_turns>},
      {.name = "chat.await",
       .door = Door::internal,
       .summary = "Wait for the next event, of a turn that has not begun too",
       .handler = handler_of<await_chat_event>},
      {.name = "chat.cancel",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Cancel the running turn",
       .handler = handler_of<cancel_chat_turn>},
      {.name = "chat.release",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "End the agent's process, unless a turn runs",
       .handler = handler_of<release_chat_agent>},
  };
}

}  // namespace banyan
