#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "contents/object_id.h"
#include "store/database.h"

namespace banyan {

/// Where a content is.
struct ObjectPlace {
  // In place of a pack's number:
  static constexpr std::int64_t copied = 0;    // `position` is the first of its consecutive pieces
  static constexpr std::int64_t chunked = -1;  // the piece at `position` lists the contents that it consists of
  static constexpr std::int64_t cloned = -2;

  ObjectId id;
  std::uint64_t size = 0;
  std::int64_t pack = copied;
  std::uint64_t position = 0;  // in a pack, the offset of its entry, or 0 if it is the pack itself

  bool is_pack_entry() const { return pack > 0 && position > 0; }

  bool operator==(const ObjectPlace&) const = default;
};

struct NewObjects {
  std::vector<std::pair<std::uint64_t, std::string>> pieces;  // deflated, by number
  std::vector<ObjectPlace> places;
};

/// An SQLite file that says where each content is, and holds those that were copied. So a checkpoint's contents cost
/// one sync, and a crash or a full disk needs no recovery of our own. Loose files would cost a sync and a block each.
class ObjectCatalog {
 public:
  explicit ObjectCatalog(const fs::path& file);

  Database& database() { return database_; }

  /// False if it is lost.
  bool has(const ObjectId& id);
  /// Lost or not.
  std::optional<ObjectPlace> find(const ObjectId& id);
  /// Those that are not lost, in the pack's order.
  std::vector<ObjectPlace> in_pack(std::int64_t pack);
  /// Empty if it is missing.
  std::string piece(std::uint64_t number);
  /// Of a chunked content. None if their list is missing.
  std::vector<ObjectId> chunks(const ObjectPlace& place);
  std::uint64_t count();

  /// The first of the numbers that a content of this size needs.
  std::uint64_t reserve_pieces(std::uint64_t size);
  /// All or nothing. A place replaces an earlier one of the same content.
  void add(const NewObjects& objects);

  void mark_lost(const std::vector<ObjectPlace>& places);
  std::uint64_t losses();

  /// Also deletes the pieces that no content has, so nothing may be being added.
  std::size_t remove_all_but(ObjectSet live);

 private:
  void remove_stray_pieces();

  Database database_;
  std::atomic<std::uint64_t> next_piece_;
};

}  // namespace banyan
