#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "index/text/shard.h"

namespace banyan {

/// A node's `text_key`: one of these three, or a shard's slot and a content's number in it.
struct TextKey {
  static constexpr std::uint64_t pending = 0;
  static constexpr std::uint64_t no_text = 1;      // empty or binary
  static constexpr std::uint64_t not_indexed = 2;  // unreadable, or past a limit: always scanned

  static std::uint64_t of(std::size_t slot, std::uint32_t content) { return ((slot + 1) << 32) | content; }
  static bool in_shard(std::uint64_t key) { return key >> 32 != 0; }
  static std::size_t slot(std::uint64_t key) { return (key >> 32) - 1; }
  static std::uint32_t content(std::uint64_t key) { return static_cast<std::uint32_t>(key); }
};

/// The shards in memory, each with a file in one directory. A slot is never used twice, so a key into a shard that
/// was dropped simply counts as pending.
class ShardStore {
 public:
  struct Slot {
    std::uint64_t name = 0;  // of its file
    std::shared_ptr<const Shard> shard;
  };

  explicit ShardStore(fs::path directory) : directory_(std::move(directory)) {}

  std::vector<Slot> slots() const;
  std::size_t memory() const;

  /// `TextKey::pending` if no shard holds this content.
  std::uint64_t key_of(const ContentHash& hash) const;

  /// Returns its slot. If it cannot be saved, it lasts until the daemon ends.
  std::size_t add(Shard shard);
  /// Nothing if the file is missing or damaged.
  std::optional<std::size_t> load(std::uint64_t name);
  void drop(std::size_t slot, bool delete_file);

  /// Why the latest shard could not be saved; empty if it was.
  std::string failure() const;

 private:
  std::size_t publish(std::uint64_t name, Shard shard);
  fs::path file_of(std::uint64_t name) const;

  const fs::path directory_;
  mutable std::mutex mutex_;
  std::vector<Slot> slots_;
  std::unordered_map<std::uint64_t, std::uint64_t> keys_;  // by the low half of a content's hash
  std::string failure_;
};

}  // namespace banyan
