#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "git/binary_reader.h"
#include "git/repository.h"
#include "os/handles.h"

// Git's index, as gitformat-index(5) describes it. Asking git would cost a sandbox for each checkpoint, and could not
// answer for a repository that has been deleted.
namespace banyan {

inline constexpr std::uint32_t index_stage_bits = 0x3000;
inline constexpr std::uint32_t index_extended_bit = 0x4000;

struct IndexEntry {
  std::string path;
  std::uint32_t flags = 0;  // the stage and `assume-unchanged`; above them, `skip-worktree` and intent to add
  std::uint32_t mode = 0;
  std::array<char, 32> id{};
  std::array<std::uint32_t, 9> status{};  // what git last saw of the file, which spares it reading that

  bool is_conflicted() const;
  bool skips_work_tree() const;
  /// Whether git has been told not to look at its file.
  bool is_unwatched() const;
  /// Whether it takes version 3 of the format.
  bool is_extended() const { return (flags >> 16U) != 0; }
  /// Whether the file is as git last saw it.
  bool has_seen(const FileStatus& file) const;
  std::int64_t modified_second() const { return status[2]; }
  /// Whether both stage the same, whatever git last saw of the file.
  bool stages_same(const IndexEntry& other) const;
};

/// In git's order.
using IndexEntries = std::vector<IndexEntry>;

/// The bytes of an object id, from a repository's config.
std::size_t object_id_size(std::string_view config);
std::size_t object_id_size(const Repository& repository);

/// `previous` is the path of the entry before it.
IndexEntry read_index_entry(BinaryReader& input, std::uint64_t version, std::size_t id_size, std::string_view previous);
/// For version 4, `previous` is the path of the entry before it.
void append_index_entry(std::string& bytes, const IndexEntry& entry, std::size_t id_size,
                        std::optional<std::string_view> previous = {});
std::string index_header(std::uint32_t version, std::size_t count);
void append_big_endian(std::string& bytes, std::uint32_t value, unsigned size);

/// Reads another file of the git directory, which a split index needs.
using ReadBeside = std::function<std::string(const std::string& name)>;
ReadBeside files_in(const fs::path& git_dir);

/// No bytes are an empty index. Throws if it is damaged.
IndexEntries parse_index(std::string_view bytes, std::size_t id_size, const ReadBeside& read_beside);
/// Empty if there is none.
std::string read_index_file(const fs::path& file);
/// That of a git directory on disk.
IndexEntries read_index(const fs::path& git_dir, std::size_t id_size);
inline IndexEntries read_index(const Repository& repository) {
  return read_index(repository.git_dir, object_id_size(repository));
}

/// Without the extensions that only save time. Git trusts the status of an entry that is older than the index's file,
/// so those from the second `doubtful_from` on are marked to be looked at again. It is in version 4 if the index
/// that it replaces was, since git keeps to the version that it finds.
std::string format_index(const IndexEntries& entries, std::size_t id_size, std::int64_t doubtful_from,
                         std::string_view replaced = {});

/// The paths that are staged differently in the two.
std::vector<std::string> differing_paths(const IndexEntries& one, const IndexEntries& other);

/// `present` with the changes that lead from `from` to `to`, except at paths that have changed since `from`.
/// Nothing if a file and a folder would then have one name.
std::optional<IndexEntries> with_changes(const IndexEntries& present, const IndexEntries& from, const IndexEntries& to);

}  // namespace banyan
