#include <algorithm>

#include "contents/object_hasher.h"
#include "contents/object_store_parts.h"
#include "git/objects/deflate.h"
#include "git/objects/pack_reader.h"

namespace banyan {
namespace {

// Up to here copying is quicker than opening packs, and spares a small repository's checkpoints from depending on it.
constexpr std::uint64_t bytes_always_copied = 1 << 20;
// A copy is safe from a write to the pack, which not every sandbox can prevent.
constexpr std::uint64_t largest_copied_pack = 8 << 20;
constexpr std::uint64_t smallest_clone = 4 << 20;  // each costs a sync
constexpr std::size_t most_pending_bytes = 8 << 20;
constexpr std::uint64_t largest_finely_chunked = 64 << 20;  // each chunk costs a row

/// The first chunk. Its last bytes decide where it ends, so that an insertion changes few of those that follow.
std::string_view chunk_by_content(std::string_view bytes) {
  constexpr std::size_t smallest = 48 << 10;
  constexpr std::size_t largest = 256 << 10;
  constexpr unsigned bits_of_an_end = 14;
  constexpr std::uint64_t scatter = 0x9E3779B97F4A7C15;
  bytes = bytes.substr(0, largest);
  std::uint64_t last_eight = 0;
  for (std::size_t at = smallest; at < bytes.size(); ++at) {
    last_eight = (last_eight << 8U) | static_cast<unsigned char>(bytes[at]);
    if ((last_eight * scatter) >> (64 - bits_of_an_end) == 1) return bytes.substr(0, at + 1);
  }
  return bytes;
}

}  // namespace

ObjectBatch::Writer::Writer(ObjectStore::Parts& store) : store_(store), packs_(store.packs) {
  for (const LinkedPackPtr& pack : store_.packs.all()) {
    if (pack->status().size != pack->size) store_.check(*pack);
  }
  store_.gate.lock_shared();
}

bool ObjectBatch::Writer::has(const ObjectId& id) {
  {
    const std::lock_guard lock(mutex_);
    if (pending_ids_.contains(id)) return true;
  }
  return store_.catalog.has(id);
}

void ObjectBatch::Writer::put(const ObjectId& id, std::string_view content) {
  new_bytes_ += content.size();
  if (new_bytes_ > bytes_always_copied) {
    if (const auto place = packs_.find(id, content)) return add_place(*place);
  }
  const std::uint64_t first = store_.catalog.reserve_pieces(content.size());
  for (std::uint64_t i = 0; i < piece_count(content.size()); ++i) {
    add_piece(first + i, deflated(content.substr(i * piece_size, piece_size)));
  }
  add_place({id, content.size(), ObjectPlace::copied, first});
}

void ObjectBatch::Writer::put_chunks(std::string_view bytes, bool is_fine, std::string& list) {
  while (!bytes.empty()) {
    const std::string_view chunk = is_fine ? chunk_by_content(bytes) : bytes;
    const ObjectId id = ObjectId::of(chunk);
    if (!has(id)) put(id, chunk);
    list += id.raw();
    bytes.remove_prefix(chunk.size());
  }
}

void ObjectBatch::Writer::put_list(const ObjectId& id, std::uint64_t size, std::string list) {
  const std::uint64_t number = store_.catalog.reserve_pieces(1);
  add_piece(number, std::move(list));
  add_place({id, size, ObjectPlace::chunked, number});
}

std::optional<ObjectId> ObjectBatch::Writer::copy(const Fd& file, std::uint64_t size) {
  if (const auto id = size >= smallest_clone ? store_.clones.add(file, size) : std::nullopt) {
    if (!has(*id)) add_place({*id, size, ObjectPlace::cloned});
    return id;
  }
  ObjectHasher hasher(size);
  std::string chunks;
  const bool whole = read_pieces(file, size, [&](std::string_view piece) {
    hasher.add(piece);
    put_chunks(piece, size <= largest_finely_chunked, chunks);
  });
  if (!whole) return std::nullopt;
  const ObjectId id = hasher.finish();
  if (!has(id)) put_list(id, size, std::move(chunks));
  return id;
}

std::optional<ObjectId> ObjectBatch::Writer::link(const Fd& pack, std::uint64_t size, const fs::path& repository) {
  const LinkedPackPtr linked = store_.packs.link(pack, repository);
  const auto id = linked ? ObjectId::of_file(pack, size) : std::nullopt;
  if (id && !has(*id)) add_place({*id, size, linked->number});
  return id;
}

void ObjectBatch::Writer::add_piece(std::uint64_t number, std::string data) {
  const std::lock_guard lock(mutex_);
  pending_bytes_ += data.size();
  pending_.pieces.emplace_back(number, std::move(data));
  if (pending_bytes_ > most_pending_bytes) write_pending();
}

void ObjectBatch::Writer::add_place(const ObjectPlace& place) {
  const std::lock_guard lock(mutex_);
  if (pending_ids_.insert(place.id).second) pending_.places.push_back(place);
}

void ObjectBatch::Writer::flush() {
  const std::lock_guard lock(mutex_);
  write_pending();
  // The cache pays off within a large batch. Between batches it would only fill with contents that nobody reads.
  store_.catalog.database().empty_cache();
}

void ObjectBatch::Writer::write_pending() {
  if (pending_.places.empty() && pending_.pieces.empty()) return;
  std::ranges::sort(pending_.places, {}, &ObjectPlace::id);
  store_.catalog.add(pending_);
  pending_ = {};
  pending_ids_.clear();
  pending_bytes_ = 0;
}

ObjectBatch::ObjectBatch(ObjectStore& store) : writer_(std::make_unique<Writer>(*store.parts_)) {}

ObjectBatch::~ObjectBatch() = default;

void ObjectBatch::adopt_packs(const fs::path& common_dir) { writer_->packs().offer(common_dir); }

ObjectId ObjectBatch::add(std::string_view content) {
  const ObjectId id = ObjectId::of(content);
  if (!writer_->has(id)) writer_->put(id, content);
  return id;
}

std::optional<ObjectId> ObjectBatch::add_file(const Fd& file, std::uint64_t size) {
  if (size > largest_packed_content) return writer_->copy(file, size);
  const auto buffer = std::make_unique_for_overwrite<char[]>(size);
  if (read_at(file, 0, {buffer.get(), size}) != size) return std::nullopt;
  const std::string_view content(buffer.get(), size);
  const ObjectId id = ObjectId::of(content);
  if (writer_->has(id)) return id;
  if (size <= piece_size || writer_->packs().may_have(id)) {
    writer_->put(id, content);
  } else if (size >= smallest_clone) {
    return writer_->copy(file, size);  // It may have changed by then, so that reading decides the id.
  } else {
    std::string chunks;
    writer_->put_chunks(content, true, chunks);
    writer_->put_list(id, size, std::move(chunks));
  }
  return id;
}

std::optional<ObjectId> ObjectBatch::add_pack(const Fd& pack, std::uint64_t size, const fs::path& common_dir) {
  const auto id = size > largest_copied_pack ? writer_->link(pack, size, common_dir) : std::nullopt;
  return id ? id : add_file(pack, size);
}

void ObjectBatch::commit() { writer_->flush(); }

std::vector<std::string> ObjectBatch::notices() const { return writer_->packs().notices(); }

}  // namespace banyan
