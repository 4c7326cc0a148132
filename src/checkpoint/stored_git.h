#pragma once

#include "checkpoint/stored_tree.h"

namespace banyan {

/// The git directories of one checkpoint, by absolute paths.
class StoredGit {
 public:
  StoredGit(TreeReader& trees, const Checkpoint& checkpoint) : trees_(&trees), checkpoint_(&checkpoint) {}

  const OthersWork& others() const { return checkpoint_->others; }

  /// The innermost captured git directory that holds the path; empty if there is none.
  fs::path directory_around(const fs::path& path) const;
  /// Absent outside those.
  StoredEntry entry(const fs::path& path) const;
  /// Whether the checkpoint shows that nothing was there, and does not merely lack it.
  bool shows_nothing_at(const fs::path& path) const;
  /// Empty unless it is a file.
  std::string text(const fs::path& path) const;

  /// All beneath a directory, each directory before its contents, which are visited if `visit` returns true.
  using Visitor = std::function<bool(const fs::path& path, const StoredEntry& entry)>;
  void for_each_beneath(const fs::path& directory, const Visitor& visit) const;

  /// The same for what differs in `other`, with both entries.
  using PairVisitor = std::function<bool(const fs::path& path, const StoredEntry& own, const StoredEntry& other)>;
  void for_each_difference_from(const StoredGit& other, const fs::path& directory, const PairVisitor& visit) const;

 private:
  TreeReader* trees_;
  const Checkpoint* checkpoint_;
};

/// Whether git would find this object in the loose files or the packs of `objects`.
class StoredObjects {
 public:
  /// It does not believe a pack that `intact` has in another state.
  StoredObjects(const StoredGit& files, fs::path objects, std::size_t id_size, const StoredGit& intact);

  bool has(std::string_view id);

  /// The files of `intact` that hold objects which are missing here. Git's own repacking loses none.
  std::vector<fs::path> missing_files();

 private:
  std::string ids_in_pack(const StoredGit& files, const fs::path& index) const;
  bool is_packed(std::string_view raw_id);

  StoredGit files_;
  StoredGit intact_;
  fs::path objects_;
  std::size_t id_size_;
  std::optional<std::vector<std::string>> packed_;  // for each pack its sorted ids, one after the other
};

}  // namespace banyan
