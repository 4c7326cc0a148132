#include "store/database.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <algorithm>

#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "os/file_ban.h"
#include "store/migrations.h"

namespace banyan {
namespace {

std::string remedy_for_damage(std::string_view steps) {
  return fmt::format("It is damaged, and your projects are not affected. {}", steps);
}

std::string remedy_for(int code) {
  switch (code) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return "If that disk is full, free some space and try again.";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
      return "It, its -wal and -shm files and its directory must be writable by you.";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return remedy_for_damage("After `banyan daemon stop`, put back a copy or rescue it with sqlite3's `.recover`.");
    default:
      return {};
  }
}

Error store_error(const fs::path& file, std::string_view cause, std::string remedy) {
  return {ErrorKind::failed, fmt::format("cannot use the store {}: {}", file.string(), cause), std::move(remedy)};
}

Error store_error(const fs::path& file, const SQLite::Exception& cause) {
  // SQLite reports a log that it may not create as a fault of the disk.
  const bool closed = cause.getErrorCode() == SQLITE_IOERR && !may_write(file.parent_path());
  return store_error(file, cause.what(), remedy_for(closed ? SQLITE_READONLY : cause.getErrorCode()));
}

}  // namespace

void refuse_emptied_store(const fs::path& file) {
  if (std::error_code error; fs::file_size(file, error) != 0) return;
  throw store_error(file, "the file is empty", remedy_for_damage("Put back a copy, or delete it to start anew."));
}

Column::Column(const char* column, std::vector<std::string>& list, char separator)
    : name(column), value(join(list, {&separator, 1})), set([&list, separator](SqlValue stored) {
        const auto text = std::move(stored).as<std::string>();
        for (const std::string_view item : split(text, separator)) list.emplace_back(item);
      }) {}

std::size_t Row::index_of(std::string_view column) const {
  const auto found = std::ranges::find(*names_, column);
  if (found == names_->end()) throw std::logic_error(fmt::format("the query has no column {}", column));
  return found - names_->begin();
}

// The kernel caches the file anyway. A larger cache here fills with old transcripts, which are read once.
Database::Database(const fs::path& file) : Database(file, migrations(), "PRAGMA cache_size = -256") {}

Database::Database(const fs::path& file, std::span<const char* const> steps, const char* settings) : file_(file) {
  try {
    constexpr int busy_timeout_ms = 5000;
    connection_ = std::make_unique<SQLite::Database>(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                                     busy_timeout_ms);
    connection_->exec(settings);
    migrate(steps);
  } catch (const SQLite::Exception& error) {
    throw store_error(file, error);
  }
}

Database::~Database() = default;

void Database::migrate(std::span<const char* const> steps) {
  const auto version = value<std::size_t>("PRAGMA user_version");
  if (version > steps.size()) {
    throw Error(ErrorKind::refused,
                fmt::format("the store {} has format {}, and this Banyan reads up to {}", file_.string(), version,
                            steps.size()),
                "Upgrade Banyan. The store was not changed.");
  }
  connection_->exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  if (version == steps.size()) return;
  transaction([&] {
    for (const char* step : steps.subspan(version)) connection_->exec(step);
    connection_->exec(fmt::format("PRAGMA user_version = {}", steps.size()));
  });
}

SQLite::Statement& Database::prepared(const std::string& sql) {
  constexpr std::size_t kept_statements = 256;
  // Some pragmas act as they are prepared.
  if (sql.starts_with("PRAGMA")) statements_.erase(sql);
  if (const auto found = statements_.find(sql); found != statements_.end()) return *found->second;
  if (statements_.size() == kept_statements) statements_.clear();
  return *statements_.emplace(sql, std::make_unique<SQLite::Statement>(*connection_, sql)).first->second;
}

int Database::execute(const std::string& sql, const std::vector<SqlValue>& parameters) {
  const std::lock_guard lock(mutex_);
  query(sql, parameters);
  return connection_->getChanges();
}

std::vector<Row> Database::query(const std::string& sql, const std::vector<SqlValue>& parameters) {
  const std::lock_guard lock(mutex_);
  try {
    SQLite::Statement& statement = prepared(sql);
    const ScopeExit reset([&] {
      statement.tryReset();
      statement.clearBindings();
    });
    int index = 0;
    for (const auto& parameter : parameters) {
      ++index;
      if (const auto* number = std::get_if<std::int64_t>(&parameter.value)) statement.bind(index, *number);
      if (const auto* text = std::get_if<std::string>(&parameter.value)) statement.bindNoCopy(index, *text);
    }
    std::vector<Row> rows;
    const auto names = std::make_shared<std::vector<std::string>>();
    while (statement.executeStep()) {
      Row& row = rows.emplace_back();
      row.names_ = names;
      for (int i = 0; i < statement.getColumnCount(); ++i) {
        const SQLite::Column column = statement.getColumn(i);
        if (rows.size() == 1) names->emplace_back(column.getName());
        row.values_.push_back(column.isInteger() ? SqlValue(column.getInt64()) : SqlValue(column.getString()));
      }
    }
    return rows;
  } catch (const SQLite::Exception& error) {
    throw store_error(file_, error);
  }
}

std::string Database::names_in(const Columns& columns, std::string_view prefix) {
  std::string names;
  for (const Column& column : columns) names.append(names.empty() ? "" : ", ").append(prefix).append(column.name);
  return names;
}

int Database::write(const std::string& head, Columns columns, const std::string& tail) {
  std::vector<SqlValue> parameters;
  parameters.reserve(columns.size());
  for (Column& column : columns) parameters.push_back(std::move(column.value));
  return execute(fmt::format("{} ({}) VALUES ({}) {}", head, names_in(columns), names_in(columns, ":"), tail),
                 parameters);
}

void Database::empty_cache() {
  const std::lock_guard lock(mutex_);
  sqlite3_db_release_memory(connection_->getHandle());
}

void Database::require_intact() {
  if (value("PRAGMA quick_check(1)") != "ok")
    throw store_error(file_, SQLite::Exception(sqlite3_errstr(SQLITE_CORRUPT), SQLITE_CORRUPT));
}

void Database::require_writable() {
  const std::lock_guard lock(mutex_);
  execute(fmt::format("PRAGMA user_version = {}", value<std::int64_t>("PRAGMA user_version")));
}

void Database::transaction(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  const FileBan ban;
  query("SAVEPOINT work");
  ScopeExit roll_back([&] { connection_->tryExec("ROLLBACK TO work; RELEASE work"); });
  work();
  query("RELEASE work");
  roll_back.dismiss();
}

void Database::unsynced_transaction(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  query("PRAGMA synchronous = NORMAL");
  const std::int64_t before = rows_written();
  const ScopeExit restore([&] {
    connection_->tryExec("PRAGMA synchronous = FULL");
    unsynced_rows_ += rows_written() - before;
  });
  transaction(work);
}

std::int64_t Database::rows_written() {
  const std::lock_guard lock(mutex_);
  return sqlite3_total_changes64(connection_->getHandle()) - unsynced_rows_;
}

}  // namespace banyan
