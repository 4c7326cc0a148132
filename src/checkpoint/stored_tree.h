#pragma once

#include <unordered_map>

#include "checkpoint/checkpoint.h"
#include "contents/objects.h"

// A directory is stored as one content that names those of its entries, so checkpoints share all that is unchanged.
// Git's trees would not do: they lack empty directories, most of a mode, and a way to say that something was left out.
namespace banyan {

struct StoredEntry {
  std::string name;
  EntryKind kind = EntryKind::absent;
  std::uint32_t mode = 0;
  std::uint64_t size = 0;
  ObjectId id;           // of the content or the directory; for what is too large, only a mark that changes with it
  bool ignored = false;  // by git

  FileVersion version() const;
  bool operator==(const StoredEntry&) const = default;
};

/// By the bytes of their names.
using StoredEntries = std::vector<StoredEntry>;

std::string pack_tree(const StoredEntries& entries);

/// Throws unless the text is an id.
ObjectId stored_id(std::string_view hex);

/// The entry that stands for a root's own directory.
StoredEntry top_entry(const CapturedRoot& root);

/// Reads each directory once. Throws if one is missing.
class TreeReader {
 public:
  explicit TreeReader(const ObjectStore& objects) : objects_(objects) {}

  const ObjectStore& objects() const { return objects_; }

  /// None unless it is a directory.
  const StoredEntries& entries(const StoredEntry& directory);

  /// What lies beneath something that is not covered is not covered either, for the same reason.
  StoredEntry find(const StoredEntry& top, std::string_view path);

 private:
  const ObjectStore& objects_;
  std::unordered_map<ObjectId, StoredEntries> read_;
};

/// All that these trees need. Throws if a directory that the store has cannot be read.
ObjectSet contents_of_trees(const ObjectStore& objects, std::vector<ObjectId> trees);

/// Calls `visit` for each path whose entries differ, a directory before its contents, which are visited if it
/// returns true. Beneath something that is not covered, that side's entries are of its kind.
using DifferenceVisitor =
    std::function<bool(const std::string& path, const StoredEntry& before, const StoredEntry& after)>;
void for_each_difference(TreeReader& trees, const StoredEntry& before, const StoredEntry& after,
                         const DifferenceVisitor& visit, const std::string& prefix = "");

/// Whether it is a directory that only comes or goes with what is in it, and so is not worth listing.
bool is_implied(TreeReader& trees, const StoredEntry& before, const StoredEntry& after);

/// Whether nothing is lost by saying nothing: neither side is held, and the user expects none to be.
bool is_out_of_sight(EntryKind before, EntryKind after);
/// The same, and also where `before` was not meant to hold as a file what `after` does.
bool is_out_of_sight(const StoredEntry& before, const StoredEntry& after, bool both_hold_all);

/// Whether git ignores the path on each side that has it.
bool is_ignored(const StoredEntry& before, const StoredEntry& after);

}  // namespace banyan
