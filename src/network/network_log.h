#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "base/enums.h"
#include "base/time.h"
#include "gate/host.h"

namespace banyan {

class Database;

BOOST_DEFINE_ENUM_CLASS(Traffic, tcp, udp, lookup);

/// All of one session's attempts of one kind at one host that ended alike.
struct LogEntry {
  std::string session;
  std::string workspace_id;
  Traffic traffic = Traffic::tcp;
  HostPort host;
  bool allowed = false;
  std::string reason;
  std::int64_t count = 1;
  Timestamp first = 0;
  Timestamp last = 0;
};

/// What sessions reached and were refused. Entries gather in memory, so that no connection waits for the store.
/// A session has at most 500, and the rest are counted in one, so that it cannot push its own past out.
class NetworkLog {
 public:
  explicit NetworkLog(Database& database) : database_(database) {}

  void add(LogEntry entry);
  void flush();

  /// The latest `limit`, the oldest first.
  std::vector<LogEntry> read(const std::optional<std::string>& workspace_id, const std::optional<std::string>& session,
                             std::int64_t limit);

 private:
  using Key = std::tuple<std::string, Traffic, HostPort, bool>;

  void store(LogEntry entry);

  Database& database_;
  std::mutex flushing_;
  std::mutex mutex_;
  std::map<Key, LogEntry> unsaved_;
};

}  // namespace banyan
