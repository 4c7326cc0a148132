#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "os/files.h"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace banyan {

/// A bound parameter. Strings may hold any bytes.
struct SqlValue {
  SqlValue(std::nullptr_t) {}
  SqlValue(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  SqlValue(std::string text) : value(std::move(text)) {}
  SqlValue(std::string_view text) : value(std::string(text)) {}
  SqlValue(const char* text) : value(std::string(text)) {}
  SqlValue(const fs::path& path) : value(path.string()) {}

  std::variant<std::monostate, std::int64_t, std::string> value;
};

/// NULL reads as empty or 0.
struct Row {
  std::string text(std::size_t column) const;
  std::int64_t integer(std::size_t column) const;

  std::vector<SqlValue> columns;
};

/// The store: one SQLite file, shared by the daemon's threads. What a call has written survives a crash.
class Database {
 public:
  /// Creates or migrates the file. One from a newer Banyan is refused untouched.
  explicit Database(const fs::path& file);
  /// Another file than the store, with migrations of its own. `settings` are pragmas that write nothing.
  Database(const fs::path& file, std::span<const char* const> steps, const char* settings);
  ~Database();

  /// Returns the number of rows changed.
  int execute(const std::string& sql, const std::vector<SqlValue>& parameters = {});
  std::vector<Row> query(const std::string& sql, const std::vector<SqlValue>& parameters = {});

  /// All of `work` or none of it, with other threads kept out. Transactions nest.
  void transaction(const std::function<void()>& work);

  /// An outermost `transaction` that does not wait for the disk. It survives a crash of the daemon at once, and a
  /// power cut as soon as any ordinary write has followed it.
  void unsynced_transaction(const std::function<void()>& work);

  /// Frees the pages that it keeps in memory. The kernel's cache still has them.
  void empty_cache();

  /// Reads the whole file, and throws if it is damaged.
  void require_intact();
  /// Throws if a write fails.
  void require_writable();

 private:
  void migrate(std::span<const char* const> steps);
  SQLite::Statement& prepared(const std::string& sql);

  fs::path file_;
  std::recursive_mutex mutex_;
  std::unique_ptr<SQLite::Database> connection_;
  std::map<std::string, std::unique_ptr<SQLite::Statement>> statements_;
};

/// For a store that has been in use: SQLite would take an empty file for a new one.
void refuse_emptied_store(const fs::path& file);

}  // namespace banyan
