#include "chat/transcript.h"

#include <algorithm>

#include "base/mapped.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::size_t page_bytes = 4 << 20;

bool is_streamed(EventType type) { return type == EventType::text || type == EventType::thought; }

}  // namespace

bool AbandonedParts::holds(std::int64_t seq) const {
  return std::ranges::any_of(rewinds, [&](const Event& rewind) { return rewind.to <= seq && seq < rewind.seq; });
}

void Transcript::append(Event event) {
  event.time = now();
  const auto insert = [&] {
    event.seq = last_seq() + 1;
    database_.execute("INSERT INTO events (session, seq, type, time, body) VALUES (?, ?, ?, ?, ?)",
                      {session_, event.seq, event.type, event.time, json::serialize(json_of(event))});
    if (observer_ && !is_streamed(event.type)) observer_(event);
  };
  // Waiting for the disk at every word would hold the store against all other sessions.
  if (is_streamed(event.type)) {
    database_.unsynced_transaction(insert);
  } else {
    database_.transaction(insert);
  }
  const std::lock_guard lock(mutex_);
  appended_ = std::max(appended_, event.seq);
  grown_.notify_all();
}

void Transcript::end_turn(Event end) {
  end.type = EventType::turn_end;
  database_.transaction([&] {
    if (turn_open()) append(std::move(end));
  });
}

bool Transcript::turn_open() const {
  const std::int64_t prompt = prompt_seq();
  return prompt > 0 &&
         database_.query("SELECT 1 FROM events WHERE session = ? AND type = 'turn_end' AND seq > ?", {session_, prompt})
             .empty();
}

std::vector<Event> Transcript::page_after(std::int64_t seq, int most_rows) const {
  std::vector<Event> events;
  std::size_t bytes = 0;
  for (const std::string& body : database_.values(
           "SELECT body FROM events WHERE session = ? AND seq > ? ORDER BY seq LIMIT ?", {session_, seq, most_rows})) {
    bytes += body.size();
    if (bytes > page_bytes && !events.empty()) break;
    auto event = from_json<Event>(parse_json(body));
    if (!events.empty() && events.back().type == event.type && is_streamed(event.type)) {
      events.back().text += event.text;
      events.back().seq = event.seq;
    } else {
      events.push_back(std::move(event));
    }
  }
  return events;
}

FoldedTurn Transcript::turn_after(std::int64_t seq) const {
  constexpr int rows = 16;  // one may hold whole files
  FoldedTurn turn;
  for (auto page = page_after(seq, rows); !page.empty(); page = page_after(turn.last_seq, rows)) {
    for (const Event& event : page) {
      if (event.type == EventType::prompt && turn.last_seq > 0) return turn;
      turn.add(event);
    }
  }
  return turn;
}

Event Transcript::last_event() const {
  auto page = page_after(last_seq() - 1);
  return page.empty() ? Event() : std::move(page.back());
}

Event Transcript::last_of(EventType type) const {
  const auto body = database_.value("SELECT body FROM events WHERE session = ? AND type = ? ORDER BY seq DESC LIMIT 1",
                                    {session_, type});
  return body.empty() ? Event() : from_json<Event>(parse_json(body));
}

std::vector<Event> Transcript::all_of(EventType type, std::int64_t after) const {
  return mapped(database_.values("SELECT body FROM events WHERE session = ? AND type = ? AND seq > ? ORDER BY seq",
                                 {session_, type, after}),
                [](const std::string& body) { return from_json<Event>(parse_json(body)); });
}

std::string Transcript::words_after(std::int64_t seq) const {
  return database_.value(
      "SELECT group_concat(piece, '') FROM (SELECT json_extract(body, '$.text') AS piece FROM events "
      "WHERE session = ? AND type = 'text' AND seq > ? ORDER BY seq)",
      {session_, seq});
}

std::string Transcript::first_prompt() const {
  const auto body = database_.value(
      "SELECT body FROM events p WHERE session = ?1 AND type = 'prompt' AND NOT EXISTS (SELECT 1 FROM events "
      "WHERE session = ?1 AND type = 'rewind' AND seq > p.seq AND json_extract(body, '$.to') <= p.seq "
      "AND seq < ?2) ORDER BY seq LIMIT 1",
      {session_, prompt_seq()});
  return body.empty() ? "" : from_json<Event>(parse_json(body)).text;
}

void Transcript::wait_after(std::int64_t seq, std::chrono::milliseconds timeout, const std::stop_token& stop) const {
  if (last_seq() > seq) return;
  std::unique_lock lock(mutex_);
  grown_.wait_for(lock, stop, timeout, [&] { return appended_ > seq; });
}

std::int64_t Transcript::last_seq() const {
  return database_.value<std::int64_t>("SELECT max(seq) FROM events WHERE session = ?", {session_});
}

std::int64_t Transcript::prompt_seq(std::int64_t turns, std::int64_t before) const {
  return database_.value<std::int64_t>(
      "SELECT seq FROM events WHERE session = ? AND type = 'prompt' AND seq < ? ORDER BY seq DESC LIMIT 1 OFFSET ?",
      {session_, before, turns - 1});
}

std::int64_t Transcript::first_prompt_since(Timestamp time) const {
  return database_.value<std::int64_t>(
      "SELECT min(seq) FROM events WHERE session = ? AND type = 'prompt' AND time >= ?", {session_, time});
}

Timestamp Transcript::last_prompted_at() const {
  return database_.value<Timestamp>(
      "SELECT time FROM events WHERE session = ? AND type = 'prompt' ORDER BY seq DESC LIMIT 1", {session_});
}

void Transcript::copy_to(const std::string& session) const {
  database_.execute(
      "INSERT INTO events (session, seq, type, time, body) SELECT ?, seq, type, time, body FROM events WHERE session = "
      "?",
      {session, session_});
}

}  // namespace banyan
