#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "store/columns.h"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace banyan {

template <class T>
std::optional<T> first_of(std::vector<T> found) {
  return found.empty() ? std::nullopt : std::optional<T>(std::move(found.front()));
}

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

  /// Of a query for one column.
  template <class T = std::string>
  std::vector<T> values(const std::string& sql, const std::vector<SqlValue>& parameters = {}) {
    std::vector<T> found;
    for (Row& row : query(sql, parameters)) found.push_back(std::move(row.values_.at(0)).as<T>());
    return found;
  }
  /// The first of them; empty or 0 if there is none.
  template <class T = std::string>
  T value(const std::string& sql, const std::vector<SqlValue>& parameters = {}) {
    return first_of(values<T>(sql, parameters)).value_or(T());
  }

  /// `from` is all that follows FROM, as in "members WHERE parent = ?".
  template <class T>
  std::vector<T> select(ColumnsOf<T> columns_of, const std::string& from,
                        const std::vector<SqlValue>& parameters = {}) {
    std::vector<T> found;
    T model{};
    for (Row& row : query("SELECT " + names_in(columns_of(model)) + " FROM " + from, parameters)) {
      auto stored = row.values_.begin();
      for (const Column& column : columns_of(found.emplace_back())) column.set(std::move(*stored++));
    }
    return found;
  }

  /// `head` is as "INSERT INTO members" or "REPLACE INTO turns". A clause in `tail` can use a value as `:column`.
  /// Returns the number of rows changed.
  int write(const std::string& head, Columns columns, const std::string& tail = {});
  template <class T>
  int write(const std::string& head, ColumnsOf<T> columns_of, const T& item, Columns more = {},
            const std::string& tail = {}) {
    T copy = item;  // NOLINT(performance-unnecessary-copy-initialization): columns can also set their members
    for (Column& column : columns_of(copy)) more.push_back(std::move(column));
    return write(head, std::move(more), tail);
  }

  // A list is the rows of a table that have one owner, in the order of their column `position`.
  template <class T>
  std::vector<T> list(const std::string& table, const Column& owner, ColumnsOf<T> columns_of) {
    return select(columns_of, table + " WHERE " + owner.name + " = ? ORDER BY position", {owner.value});
  }
  template <class T>
  void set_list(const std::string& table, const Column& owner, ColumnsOf<T> columns_of, const std::vector<T>& items) {
    execute("DELETE FROM " + table + " WHERE " + owner.name + " = ?", {owner.value});
    int position = 0;
    for (const T& item : items) write("INSERT INTO " + table, columns_of, item, {owner, {"position", position++}});
  }

  /// All of `work` or none of it, with other threads kept out. So `work` is under a `FileBan`. Transactions nest.
  void transaction(const std::function<void()>& work);

  /// An outermost `transaction` that does not wait for the disk. It survives a crash of the daemon at once, and a
  /// power cut as soon as any ordinary write has followed it.
  void unsynced_transaction(const std::function<void()>& work);

  /// Grows with each row that is written, except in an `unsynced_transaction`.
  std::int64_t rows_written();

  /// Frees the pages that it keeps in memory. The kernel's cache still has them.
  void empty_cache();

  /// Reads the whole file, and throws if it is damaged.
  void require_intact();
  /// Throws if a write fails.
  void require_writable();

 private:
  static std::string names_in(const Columns& columns, std::string_view prefix = {});
  void migrate(std::span<const char* const> steps);
  SQLite::Statement& prepared(const std::string& sql);

  fs::path file_;
  std::recursive_mutex mutex_;
  std::unique_ptr<SQLite::Database> connection_;
  std::map<std::string, std::unique_ptr<SQLite::Statement>> statements_;
  std::int64_t unsynced_rows_ = 0;
};

/// For a store that has been in use: SQLite would take an empty file for a new one.
void refuse_emptied_store(const fs::path& file);

}  // namespace banyan
