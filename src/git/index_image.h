#pragma once

#include "git/index_file.h"

namespace banyan {

/// An index as its bytes, of which only the entries that are asked for are decoded. Git reads and writes all of an
/// index for one path, so in a large repository it is handed a part instead.
class IndexImage {
 public:
  /// Throws if it is damaged.
  IndexImage(std::string bytes, std::size_t id_size, std::int64_t modified_ns, const ReadBeside& read_beside);
  /// That of a git directory on disk.
  static IndexImage read(const fs::path& git_dir, std::size_t id_size);

  /// Git trusts what an entry says of a file only if the file is older.
  std::int64_t modified_ns() const { return modified_ns_; }
  /// Whether a later time would make git overlook a change to a file, in the second in which it saw that.
  bool needs_its_time(const Fd& work_tree) const;

  std::vector<std::string> conflicted_paths() const;

  /// All that git looks at for these paths: the entries at them, beneath them and in their way, and the files of rules
  /// in the folders that lead there.
  IndexEntries part_for(const std::vector<std::string>& paths) const;
  /// False for a sparse index, whose folders only git can open.
  bool has_parts() const { return !is_sparse_; }

  /// False if `with` would lose something that git has been told to keep, such as a split or a cache of untracked
  /// files.
  bool can_be_edited() const { return can_be_edited_; }
  /// The index in which `after` has taken the place of a part.
  std::string with(const IndexEntries& part, const IndexEntries& after) const;

 private:
  /// False if its entries cannot be found without decoding them all.
  bool find_entries();
  std::size_t count() const { return starts_.size() - 1; }
  std::uint32_t number_at(std::size_t offset, std::size_t size) const;
  std::uint32_t flags_at(std::uint32_t start) const;
  IndexEntry entry_at(std::uint32_t start) const;
  std::string_view path_at(std::uint32_t start) const;
  /// The number of the first entry that does not come before the path.
  std::size_t first_from(std::string_view path) const;

  std::string bytes_;
  std::size_t id_size_;
  std::int64_t modified_ns_;
  std::vector<std::uint32_t> starts_;  // of each entry, and then of the extensions
  std::string cached_trees_;
  std::string resolved_conflicts_;
  bool is_sparse_ = false;
  bool can_be_edited_ = true;
};

}  // namespace banyan
