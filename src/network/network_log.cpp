#include "network/network_log.h"

#include <algorithm>

#include "store/database.h"

namespace banyan {
namespace {

constexpr std::int64_t most_entries_of_session = 500;
constexpr std::int64_t most_log_entries = 20'000;
constexpr std::size_t most_unsaved_entries = 2000;

Columns log_columns(LogEntry& entry) {
  return {{"session", entry.session}, {"workspace", entry.workspace_id},
          {"traffic", entry.traffic}, {"host", entry.host.host},
          {"port", entry.host.port},  {"allowed", entry.allowed},
          {"reason", entry.reason},   {"count", entry.count},
          {"first_at", entry.first},  {"last_at", entry.last}};
}

void count_among_others(LogEntry& entry) {
  entry.host = {"(others)"};
  entry.reason = "more hosts than the log holds";
}

}  // namespace

void NetworkLog::add(LogEntry entry) {
  entry.first = entry.last = now();
  const auto key = [&] { return Key(entry.session, entry.traffic, entry.host, entry.allowed); };
  const std::lock_guard lock(mutex_);
  if (unsaved_.size() >= most_unsaved_entries && !unsaved_.contains(key())) count_among_others(entry);
  const auto [place, is_new] = unsaved_.try_emplace(key(), entry);
  if (is_new) return;
  ++place->second.count;
  place->second.last = entry.last;
  place->second.reason = entry.reason;
}

void NetworkLog::store(LogEntry entry) {
  const auto add_to_row = [&] {
    return database_.execute(
        "UPDATE network_log SET count = count + ?, last_at = ?, reason = ? "
        "WHERE session = ? AND traffic = ? AND host = ? AND port = ? AND allowed = ?",
        {entry.count, entry.last, entry.reason, entry.session, word_of(entry.traffic), entry.host.host, entry.host.port,
         entry.allowed});
  };
  if (add_to_row() > 0) return;
  const auto held =
      database_.value<std::int64_t>("SELECT count(*) FROM network_log WHERE session = ?", {entry.session});
  if (held >= most_entries_of_session) {
    count_among_others(entry);
    if (add_to_row() > 0) return;
  }
  database_.write("INSERT INTO network_log", log_columns, entry);
}

void NetworkLog::flush() {
  const std::lock_guard one_at_a_time(flushing_);
  std::vector<LogEntry> entries;
  {
    const std::lock_guard lock(mutex_);
    for (auto& [key, entry] : std::exchange(unsaved_, {})) entries.push_back(std::move(entry));
  }
  if (entries.empty()) return;
  std::ranges::stable_sort(entries, {}, &LogEntry::first);
  database_.unsynced_transaction([&] {
    for (const LogEntry& entry : entries) store(entry);
    database_.execute("DELETE FROM network_log WHERE rowid <= (SELECT max(rowid) FROM network_log) - ?",
                      {most_log_entries});
  });
}

std::vector<LogEntry> NetworkLog::read(const std::optional<std::string>& workspace_id,
                                       const std::optional<std::string>& session, std::int64_t limit) {
  flush();
  // A lookup says nothing more than the connection that followed it.
  auto entries = database_.select(
      log_columns,
      "network_log own WHERE (?1 IS NULL OR workspace = ?1) AND (?2 IS NULL OR session = ?2) "
      "AND (traffic != 'lookup' OR NOT EXISTS (SELECT 1 FROM network_log "
      "  WHERE session = own.session AND traffic = 'tcp' AND host = own.host)) "
      "ORDER BY last_at DESC, rowid DESC LIMIT ?3",
      {workspace_id ? SqlValue(*workspace_id) : nullptr, session ? SqlValue(*session) : nullptr, limit});
  std::ranges::reverse(entries);
  return entries;
}

}  // namespace banyan
