#include "contents/objects.h"

#include <fmt/format.h>

#include <algorithm>
#include <shared_mutex>

#include "base/error.h"
#include "base/parallel.h"
#include "contents/object_hasher.h"
#include "contents/object_store_parts.h"
#include "git/objects/deflate.h"
#include "git/objects/pack_reader.h"
#include "os/file_times.h"

namespace banyan {
namespace {

constexpr const char* catalog_name = "catalog.db";

Error unreadable_content(const ObjectId& id, std::string_view state) {
  return {ErrorKind::failed, fmt::format("a checkpoint's data is {} (content {})", state, id.hex()),
          "That version of the file cannot be restored. Leave the file out, or use another checkpoint."};
}

}  // namespace

ObjectStore::Parts::Parts(const fs::path& directory)
    : catalog_file(private_directory(directory) / catalog_name),
      catalog(catalog_file),
      packs(directory / "packs", catalog.database()),
      clones(directory / "files") {}

std::optional<std::string> ObjectStore::Parts::unpack(const ObjectPlace& place) const {
  const LinkedPackPtr pack = packs.find(place.pack);
  auto content = pack && pack->file ? unpack_blob(pack->file, place.position) : std::nullopt;
  if (!content || ObjectId::of(*content) != place.id) return std::nullopt;
  return content;
}

bool ObjectStore::Parts::stream(const ObjectPlace& place, const std::function<void(std::string_view)>& sink) {
  if (place.is_pack_entry()) {
    if (const auto content = unpack(place)) {
      sink(*content);
      return true;
    }
    const auto compacted = catalog.find(place.id);
    return compacted && *compacted != place && stream(*compacted, sink);
  }
  ObjectHasher hasher(place.size);
  const bool whole = stream_unchecked(place, [&](std::string_view piece) {
    hasher.add(piece);
    sink(piece);
  });
  return whole && hasher.finish() == place.id;
}

bool ObjectStore::Parts::stream_unchecked(const ObjectPlace& place, const std::function<void(std::string_view)>& sink) {
  if (place.pack == ObjectPlace::cloned) {
    const Fd file = clones.open(place.id);
    return file && read_pieces(file, place.size, sink);
  }
  if (place.pack == ObjectPlace::chunked) {
    return std::ranges::all_of(catalog.chunks(place), [&](const ObjectId& id) {
      const auto chunk = catalog.find(id);
      if (chunk && chunk->size <= piece_size && stream(*chunk, sink)) return true;
      if (chunk) catalog.mark_lost({*chunk});
      return false;
    });
  }
  if (place.pack != ObjectPlace::copied) {
    const LinkedPackPtr pack = packs.find(place.pack);
    return pack && pack->file && read_pieces(pack->file, place.size, sink);
  }
  for (std::uint64_t i = 0; i < piece_count(place.size); ++i) {
    const auto piece =
        inflated(catalog.piece(place.position + i), std::min<std::uint64_t>(piece_size, place.size - (i * piece_size)));
    if (!piece) return false;
    sink(*piece);
  }
  return true;
}

void ObjectStore::Parts::check(const LinkedPack& pack, const std::stop_token& stop) {
  const FileStatus status = pack.status();
  check(catalog.in_pack(pack.number), stop);
  if (!stop.stop_requested()) packs.record_check(pack, status);
}

void ObjectStore::Parts::check(const std::vector<ObjectPlace>& places, const std::stop_token& stop) {
  in_parallel(places.size(), [&](const NextJob& next) {
    std::vector<ObjectPlace> damaged;
    for (auto job = next(); job && !stop.stop_requested(); job = next()) {
      if (!stream(places[*job], [](std::string_view) {})) damaged.push_back(places[*job]);
    }
    catalog.mark_lost(damaged);
  });
}

bool ObjectStore::Parts::has_all_chunks(const ObjectPlace& place) {
  std::uint64_t size = 0;
  for (const ObjectId& id : catalog.chunks(place)) {
    const auto chunk = catalog.find(id);
    if (!chunk || !catalog.has(id)) return false;
    size += chunk->size;
  }
  return size == place.size;
}

ObjectStore::ObjectStore(const fs::path& directory, bool was_used) {
  if (was_used) refuse_emptied_store(directory / catalog_name);
  parts_ = std::make_unique<Parts>(directory);
}

ObjectStore::~ObjectStore() = default;

bool ObjectStore::has(const ObjectId& id) const { return parts_->catalog.has(id); }

std::string ObjectStore::read(const ObjectId& id) const {
  std::string content;
  stream(id, [&](std::string_view piece) { content += piece; });
  return content;
}

void ObjectStore::stream(const ObjectId& id, const std::function<void(std::string_view)>& sink) const {
  const auto place = parts_->catalog.find(id);
  if (!place) throw unreadable_content(id, "missing");
  if (parts_->stream(*place, sink)) return;
  parts_->catalog.mark_lost({*place});
  throw unreadable_content(id, "damaged");
}

std::uint64_t ObjectStore::losses() const { return parts_->catalog.losses(); }

std::uint64_t ObjectStore::verify(const std::stop_token& stop) {
  ObjectCatalog& catalog = parts_->catalog;
  catalog.database().require_intact();
  const std::uint64_t lost_before = catalog.losses();
  // What a collection deleted meanwhile would look damaged.
  const std::shared_lock open(parts_->gate);
  for (const std::int64_t kind : {ObjectPlace::copied, ObjectPlace::cloned}) parts_->check(catalog.in_pack(kind), stop);
  for (const LinkedPackPtr& pack : parts_->packs.all()) parts_->check(*pack, stop);
  throw_if_stopped(stop);
  // The chunks have just been read, each once for all the versions of a file that share it.
  std::vector<ObjectPlace> damaged = catalog.in_pack(ObjectPlace::chunked);
  std::erase_if(damaged, [&](const ObjectPlace& place) { return parts_->has_all_chunks(place); });
  catalog.mark_lost(damaged);
  return catalog.losses() - lost_before;
}

void ObjectStore::require_writable() { parts_->catalog.database().require_writable(); }

StoreUsage ObjectStore::usage() const {
  StoreUsage usage{.contents = parts_->catalog.count()};
  for (const char* suffix : {"", "-wal"}) {
    usage.own_bytes += try_followed_status(parts_->catalog_file.native() + suffix).value_or(FileStatus()).size;
  }
  for (const ObjectPlace& place : parts_->catalog.in_pack(ObjectPlace::cloned)) usage.own_bytes += place.size;
  for (const LinkedPackPtr& pack : parts_->packs.all()) {
    const FileStatus status = pack->status();
    (status.links > 1 ? usage.shared_bytes : usage.orphaned_bytes) += status.size;
  }
  return usage;
}

std::size_t ObjectStore::collect_garbage(const std::function<ObjectSet()>& live) {
  const auto closed = parts_->gate.close();
  const std::size_t removed = parts_->catalog.remove_all_but(live());
  parts_->packs.remove_unused();
  parts_->clones.remove_unless([&](const ObjectId& id) { return parts_->catalog.find(id).has_value(); });
  return removed;
}

void ObjectStore::compact(const std::stop_token& stop) {
  bool emptied = false;
  for (const LinkedPackPtr& pack : parts_->packs.all()) {
    const FileStatus status = pack->status();
    if (status.links > 1) {
      // Git touches a pack whenever it would have written one of its objects, too often to check before each batch.
      if (status.modified_ns != pack->modified_ns) parts_->check(*pack, stop);
      continue;
    }
    const auto places = parts_->catalog.in_pack(pack->number);
    // A checkpoint needs the pack itself, for the history in it.
    if (!places.empty() && !places.front().is_pack_entry()) continue;
    ObjectBatch batch(*this);
    batch.adopt_packs(pack->repository);
    std::vector<ObjectPlace> damaged;
    for (const ObjectPlace& place : places) {
      if (stop.stop_requested()) return batch.commit();
      if (const auto content = parts_->unpack(place)) {
        batch.writer_->put(place.id, *content);
      } else {
        damaged.push_back(place);
      }
    }
    batch.commit();
    parts_->catalog.mark_lost(damaged);
    emptied = true;
  }
  if (!emptied) return;
  const auto closed = parts_->gate.close();
  parts_->packs.remove_unused();
}

}  // namespace banyan
