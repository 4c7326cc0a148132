#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "contents/object_id.h"
#include "os/files.h"

namespace banyan {

struct StoreUsage {
  std::uint64_t own_bytes = 0;       // the contents that were copied, and reflinks at their full size
  std::uint64_t shared_bytes = 0;    // linked packs that a repository still has, which cost nothing
  std::uint64_t orphaned_bytes = 0;  // linked packs that only Banyan holds now
  std::uint64_t contents = 0;

  std::uint64_t used_bytes() const { return own_bytes + orphaned_bytes; }
};

/// The contents of all checkpoints, each once. Everything here may be called from several threads at once.
///
/// A large content is a reflink where the disk has them, and else a list of chunks, so that a database or a log that
/// changes in every turn costs only what has changed.
///
/// Any other is either copied, compressed, or is an entry of a git pack that the store holds by a hard link. An agent
/// can write a repository, so its `.idx` is only a hint: an entry is relied on once it has been unpacked and found
/// equal to the file. Asking git instead would take its word for that, and cost a process for each checkpoint.
class ObjectStore {
 public:
  /// Creates the store if need be. One of a newer version is refused untouched. A directory has one store open at a
  /// time. If it `was_used`, a catalog that has been emptied is refused too.
  explicit ObjectStore(const fs::path& directory, bool was_used = false);
  ~ObjectStore();

  /// Whether it was committed and is not known to be lost. Only reading it proves that it is intact.
  bool has(const ObjectId& id) const;

  /// These check what they read against its id. They throw if it is missing or damaged, in which case `stream` may
  /// already have passed on wrong bytes. What is found damaged counts as lost, so that the next batch stores it again.
  std::string read(const ObjectId& id) const;
  void stream(const ObjectId& id, const std::function<void(std::string_view)>& sink) const;

  /// Rises, and stays so after a restart, when contents were found damaged. Whoever remembers the ids of files, to
  /// avoid reading them again, compares this after opening a batch, and forgets them if it has changed.
  std::uint64_t losses() const;

  StoreUsage usage() const;
  /// Reads all contents, and returns how many it newly found damaged. Throws if the catalog itself is.
  std::uint64_t verify(const std::stop_token& stop);
  /// Throws if nothing could be added.
  void require_writable();

  /// Deletes all but the contents that `live` returns, and returns how many. It waits until no batch is open and keeps
  /// new ones waiting, so keep a batch open until its ids are where `live` finds them. `live` may read from the store.
  std::size_t collect_garbage(const std::function<ObjectSet()>& live);

  /// Lets go of the packs that only Banyan holds, once their contents are found in the repository's new packs or
  /// copied. Also checks the packs that were touched. That takes seconds for a large repository; batches can run
  /// meanwhile.
  void compact(const std::stop_token& stop = {});

 private:
  friend class ObjectBatch;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Adds contents to a store, from any number of threads. If it throws, on a full disk say, the store stays valid.
class ObjectBatch {
 public:
  explicit ObjectBatch(ObjectStore& store);
  ~ObjectBatch();

  /// Offers the packs in a repository's `common_dir`. Cheap: they are opened only if the batch grows past 1 MB.
  void adopt_packs(const fs::path& common_dir);

  ObjectId add(std::string_view content);

  /// Stores the first `size` bytes of a regular file. The id is always that of the bytes stored, even if the file is
  /// being written. Nothing if it has become shorter: look at it again.
  std::optional<ObjectId> add_file(const Fd& file, std::uint64_t size);

  /// The same for a repository's pack that sandboxes protect, which is linked and not copied if that can be done.
  std::optional<ObjectId> add_pack(const Fd& pack, std::uint64_t size, const fs::path& common_dir);

  /// Afterwards all that was added can be read, after a power cut too. More can be added and committed later.
  void commit();

  /// For the user: where packs could not be linked, so that contents were copied.
  std::vector<std::string> notices() const;

 private:
  friend class ObjectStore;
  class Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace banyan
