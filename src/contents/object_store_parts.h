#pragma once

#include <condition_variable>
#include <mutex>

#include "contents/cloned_files.h"
#include "contents/linked_packs.h"
#include "contents/object_catalog.h"
#include "contents/objects.h"
#include "contents/offered_packs.h"

// What the store and its batches share.
namespace banyan {

/// Lets in any number of batches, or one deletion. Unlike `std::shared_mutex`, a batch may end on another thread than
/// it began on, and one thread may have two.
class BatchGate {
 public:
  void lock_shared() {
    const std::lock_guard lock(mutex_);
    ++batches_;
  }

  void unlock_shared() {
    const std::lock_guard lock(mutex_);
    if (--batches_ == 0) idle_.notify_all();
  }

  [[nodiscard]] std::unique_lock<std::mutex> close() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [&] { return batches_ == 0; });
    return lock;
  }

 private:
  std::mutex mutex_;
  std::condition_variable idle_;
  std::size_t batches_ = 0;
};

struct ObjectStore::Parts {
  explicit Parts(const fs::path& directory);

  /// Nothing if it is damaged.
  std::optional<std::string> unpack(const ObjectPlace& place) const;
  /// False if it is damaged.
  bool stream(const ObjectPlace& place, const std::function<void(std::string_view)>& sink);

  bool stream_unchecked(const ObjectPlace& place, const std::function<void(std::string_view)>& sink);
  /// Reads all that the store has in a pack, and marks as lost what is not intact.
  void check(const LinkedPack& pack, const std::stop_token& stop = {});
  void check(const std::vector<ObjectPlace>& places, const std::stop_token& stop);
  bool has_all_chunks(const ObjectPlace& place);

  fs::path catalog_file;
  ObjectCatalog catalog;
  LinkedPacks packs;
  ClonedFiles clones;
  BatchGate gate;
};

class ObjectBatch::Writer {
 public:
  explicit Writer(ObjectStore::Parts& store);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { store_.gate.unlock_shared(); }

  OfferedPacks& packs() { return packs_; }

  bool has(const ObjectId& id);
  /// Whether or not the store has it already.
  void put(const ObjectId& id, std::string_view content);
  /// Appends the ids of the chunks to `list`. Unless `is_fine`, the bytes are one chunk.
  void put_chunks(std::string_view bytes, bool is_fine, std::string& list);
  void put_list(const ObjectId& id, std::uint64_t size, std::string list);
  std::optional<ObjectId> copy(const Fd& file, std::uint64_t size);
  /// Nothing if it cannot be linked.
  std::optional<ObjectId> link(const Fd& pack, std::uint64_t size, const fs::path& repository);
  void flush();

 private:
  void add_piece(std::uint64_t number, std::string data);
  void add_place(const ObjectPlace& place);
  void write_pending();

  ObjectStore::Parts& store_;
  OfferedPacks packs_;
  std::atomic<std::uint64_t> new_bytes_ = 0;
  std::mutex mutex_;
  NewObjects pending_;
  ObjectSet pending_ids_;
  std::size_t pending_bytes_ = 0;
};

}  // namespace banyan
