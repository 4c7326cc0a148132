#include "chat/event.h"

namespace banyan {

void read_json(const json::value& given, FileDiff& diff) {
  diff = from_json<ShownEdit>(given);
  read_json(member(given, "too_large"), diff.too_large);
}

StoredEvent json_view(const Event& event) {
  StoredEvent stored{event.type,
                     event.seq,
                     event.time,
                     unless_empty(event.text),
                     unless_empty(event.hint),
                     event.outcome,
                     unless_empty(event.request),
                     event.changes};
  if (!event.images.empty()) stored.images = event.images;
  stored.turn = unless_empty(event.turn);
  stored.to = unless_empty(event.to);
  stored.usage = event.usage;
  if (event.type == EventType::tool_call || event.type == EventType::permission_request ||
      event.type == EventType::permission_answer) {
    stored.tool = event.tool;
  }
  if (event.type == EventType::permission_request) stored.options = event.options;
  if (event.type == EventType::plan) stored.plan = event.plan;
  if (event.type == EventType::question) stored.fields = event.fields;
  stored.call = unless_empty(event.call);
  stored.option = unless_empty(event.option);
  stored.reason = unless_empty(event.reason);
  stored.resumed = unless_empty(event.resumed);
  return stored;
}

void read_json(const json::value& given, Event& event) {
  auto stored = from_json<StoredEvent>(given);
  const auto take = []<class T>(Omittable<T>& part) { return std::move(part).value_or(T()); };
  event = {.type = stored.type,
           .text = take(stored.text),
           .hint = take(stored.hint),
           .outcome = stored.outcome,
           .request = take(stored.request),
           .tool = take(stored.tool),
           .options = take(stored.options),
           .plan = take(stored.plan),
           .images = take(stored.images),
           .turn = take(stored.turn),
           .to = take(stored.to),
           .usage = std::move(stored.usage),
           .changes = std::move(stored.changes),
           .seq = stored.seq,
           .time = stored.time};
  event.fields = take(stored.fields);
  event.call = take(stored.call);
  event.option = take(stored.option);
  event.reason = take(stored.reason);
  event.resumed = take(stored.resumed);
}

}  // namespace banyan
