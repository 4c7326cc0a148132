#include "contents/object_catalog.h"

#include <array>

#include "contents/object_hasher.h"

namespace banyan {
namespace {

// Append only, as in store/migrations.cpp.
constexpr std::array catalog_migrations{R"(
CREATE TABLE contents (
  id BLOB PRIMARY KEY,
  size INTEGER NOT NULL,
  pack INTEGER NOT NULL,
  position INTEGER NOT NULL,
  lost INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE TABLE pieces (number INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE packs (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  repository TEXT NOT NULL,
  size INTEGER NOT NULL,
  modified_ns INTEGER NOT NULL
);
CREATE TABLE losses (count INTEGER NOT NULL);
INSERT INTO losses VALUES (0);
)",
                                        "CREATE INDEX large_contents ON contents (pack) WHERE pack < 0"};

// The exclusive lock keeps out a second process, which garbage collection would not know of, and spares each lookup
// its system calls.
constexpr const char* catalog_settings =
    "PRAGMA locking_mode = EXCLUSIVE; PRAGMA secure_delete = OFF; PRAGMA cache_size = -8000; "
    "PRAGMA journal_size_limit = 4200000";

ObjectId id_in_catalog(std::string_view raw) { return ObjectId::from_raw(raw).value_or(ObjectId()); }

Columns place_columns(ObjectPlace& place) {
  return {{"id", place.id, &ObjectId::raw, id_in_catalog},
          {"size", place.size},
          {"pack", place.pack},
          {"position", place.position}};
}

/// In several transactions, since each needs room on a disk that may be all but full.
void delete_in_steps(Database& database, const std::string& sql, const std::vector<SqlValue>& keys) {
  constexpr std::size_t step = 500;
  for (std::size_t start = 0; start < keys.size(); start += step) {
    database.unsynced_transaction([&] {
      for (std::size_t i = start; i < std::min(start + step, keys.size()); ++i) database.execute(sql, {keys[i]});
    });
  }
}

}  // namespace

ObjectCatalog::ObjectCatalog(const fs::path& file)
    : database_(file, catalog_migrations, catalog_settings),
      next_piece_(database_.value<std::int64_t>("SELECT max(number) FROM pieces") + 1) {
  if (database_.value<std::int64_t>("PRAGMA auto_vacuum") != 0) return;
  database_.execute("PRAGMA auto_vacuum = INCREMENTAL");
  database_.execute("VACUUM");
}

bool ObjectCatalog::has(const ObjectId& id) {
  return !database_.query("SELECT 1 FROM contents WHERE id = CAST(? AS BLOB) AND NOT lost", {id.raw()}).empty();
}

std::optional<ObjectPlace> ObjectCatalog::find(const ObjectId& id) {
  return first_of(database_.select(place_columns, "contents WHERE id = CAST(? AS BLOB)", {id.raw()}));
}

std::vector<ObjectPlace> ObjectCatalog::in_pack(std::int64_t pack) {
  const std::string by_index = pack < 0 ? "AND pack < 0" : "";
  return database_.select(place_columns, "contents WHERE pack = ? AND NOT lost " + by_index + " ORDER BY position",
                          {pack});
}

std::string ObjectCatalog::piece(std::uint64_t number) {
  return database_.value("SELECT data FROM pieces WHERE number = ?", {number});
}

std::vector<ObjectId> ObjectCatalog::chunks(const ObjectPlace& place) {
  constexpr std::size_t id_size = sizeof(ObjectId::bytes);
  const std::string list = piece(place.position);
  std::vector<ObjectId> ids;
  for (std::size_t at = 0; at + id_size <= list.size(); at += id_size) {
    ids.push_back(*ObjectId::from_raw(std::string_view(list).substr(at, id_size)));
  }
  return ids;
}

std::uint64_t ObjectCatalog::count() { return database_.value<std::int64_t>("SELECT count(*) FROM contents"); }

std::uint64_t ObjectCatalog::reserve_pieces(std::uint64_t size) { return next_piece_.fetch_add(piece_count(size)); }

void ObjectCatalog::add(const NewObjects& objects) {
  database_.transaction([&] {
    for (const auto& [number, data] : objects.pieces) {
      database_.execute("INSERT INTO pieces (number, data) VALUES (?, CAST(? AS BLOB))", {number, data});
    }
    for (const auto& [id, size, pack, position] : objects.places) {
      database_.execute("INSERT OR REPLACE INTO contents (id, size, pack, position) VALUES (CAST(? AS BLOB), ?, ?, ?)",
                        {id.raw(), size, pack, position});
    }
  });
}

void ObjectCatalog::mark_lost(const std::vector<ObjectPlace>& places) {
  database_.transaction([&] {
    int newly_lost = 0;
    for (const ObjectPlace& place : places) {
      newly_lost += database_.execute(
          "UPDATE contents SET lost = 1 WHERE id = CAST(? AS BLOB) AND pack = ? AND position = ? AND NOT lost",
          {place.id.raw(), place.pack, place.position});
    }
    if (newly_lost > 0) database_.execute("UPDATE losses SET count = count + ?", {newly_lost});
  });
}

std::uint64_t ObjectCatalog::losses() { return database_.value<std::int64_t>("SELECT count FROM losses"); }

std::size_t ObjectCatalog::remove_all_but(ObjectSet live) {
  for (const ObjectPlace& place : in_pack(ObjectPlace::chunked)) {
    if (!live.contains(place.id)) continue;
    for (const ObjectId& chunk : chunks(place)) live.insert(chunk);
  }
  std::vector<SqlValue> dead;
  for (std::string& id : database_.values("SELECT id FROM contents")) {
    if (!live.contains(id_in_catalog(id))) dead.emplace_back(std::move(id));
  }
  delete_in_steps(database_, "DELETE FROM contents WHERE id = CAST(? AS BLOB)", dead);
  remove_stray_pieces();
  while (database_.value<std::int64_t>("PRAGMA freelist_count") > 0) {
    if (database_.query("PRAGMA incremental_vacuum(500)").empty()) break;
  }
  database_.query("PRAGMA wal_checkpoint(TRUNCATE)");
  return dead.size();
}

void ObjectCatalog::remove_stray_pieces() {
  std::unordered_set<std::uint64_t> used;
  for (const Row& row : database_.query("SELECT position, size FROM contents WHERE pack = 0")) {
    const auto first = row.get<std::uint64_t>("position");
    for (auto i = piece_count(row.get<std::uint64_t>("size")); i > 0; --i) used.insert(first + i - 1);
  }
  for (const ObjectPlace& place : in_pack(ObjectPlace::chunked)) used.insert(place.position);
  std::vector<SqlValue> strays;
  for (const std::uint64_t number : database_.values<std::uint64_t>("SELECT number FROM pieces")) {
    if (!used.contains(number)) strays.emplace_back(number);
  }
  delete_in_steps(database_, "DELETE FROM pieces WHERE number = ?", strays);
}

}  // namespace banyan
