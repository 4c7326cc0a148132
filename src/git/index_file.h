#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Git's index, as gitformat-index(5) describes it. Asking git would cost a sandbox for each checkpoint, and could not
// answer for a repository that has been deleted.
namespace banyan {

struct IndexEntry {
  std::string path;
  std::uint32_t flags = 0;  // the stage and `assume-unchanged`; above them, `skip-worktree` and intent to add
  std::uint32_t mode = 0;
  std::array<char, 32> id{};
  std::array<std::uint32_t, 9> status{};  // what git last saw of the file, which spares it reading that

  bool is_conflicted() const;
  /// Whether both stage the same, whatever git last saw of the file.
  bool stages_same(const IndexEntry& other) const;
};

/// In git's order.
using IndexEntries = std::vector<IndexEntry>;

/// The bytes of an object id, from a repository's config.
std::size_t object_id_size(std::string_view config);

/// No bytes are an empty index. `read_beside` reads another file of the git directory, which a split index needs.
/// Throws if it is damaged.
IndexEntries parse_index(std::string_view bytes, std::size_t id_size,
                         const std::function<std::string(const std::string& name)>& read_beside);

/// Without the extensions that only save time. Git trusts the status of an entry that is older than the index's file,
/// so those from the second `doubtful_from` on are marked to be looked at again.
std::string format_index(const IndexEntries& entries, std::size_t id_size, std::int64_t doubtful_from);

/// The paths that are staged differently in the two.
std::vector<std::string> differing_paths(const IndexEntries& one, const IndexEntries& other);

/// `present` with the changes that lead from `from` to `to`, except at paths that have changed since `from`.
/// Nothing if a file and a folder would then have one name.
std::optional<IndexEntries> with_changes(const IndexEntries& present, const IndexEntries& from, const IndexEntries& to);

}  // namespace banyan
