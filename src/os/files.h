#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.h"

// Files named by path. What an agent names goes through scope/ instead.
namespace banyan {

namespace fs = std::filesystem;

Fd open_file(const fs::path& path, int flags, mode_t mode = 0600);

/// Nothing if there is no such file. Refuses what is not a regular file, or is over `limit` bytes.
std::optional<std::string> read_file(const fs::path& path, std::size_t limit = 16 << 20);

/// A name for something unfinished, which is renamed once it is whole.
std::string draft_name();

/// Readers see the old content or the new, after a crash too.
void replace_file(const fs::path& path, std::string_view content, mode_t mode = 0600);

/// Creates the directory, closed to other users, with its parents, and returns it.
fs::path private_directory(const fs::path& path);

/// Whether `path` is `directory` or lies beneath it, by whole components. Both are normal and absolute.
bool is_within(const fs::path& path, const fs::path& directory);

/// Whether either lies within the other.
inline bool paths_overlap(const fs::path& a, const fs::path& b) { return is_within(a, b) || is_within(b, a); }

/// Of things that have a `path`, the innermost that holds this one; null if none does.
template <class Place>
const Place* innermost_around(const std::vector<Place>& places, const fs::path& path) {
  const Place* innermost = nullptr;
  for (const Place& each : places) {
    if (is_within(path, each.path) && (innermost == nullptr || is_within(each.path, innermost->path)))
      innermost = &each;
  }
  return innermost;
}

/// Lexically normal, without a final slash.
fs::path normal_path(const fs::path& path);

/// An exclusive lock that lasts as long as the descriptor; none if someone else holds it.
Fd try_lock(const fs::path& path);

/// The type of the entry itself; `not_found` too if it cannot be examined.
fs::file_type entry_type(const fs::path& path);
inline bool entry_exists(const fs::path& path) { return entry_type(path) != fs::file_type::not_found; }

bool may_write(const fs::path& path);

/// The links or the real directories in a directory; none if it cannot be read.
std::vector<fs::path> entries_of_type(const fs::path& directory, fs::file_type type);

}  // namespace banyan
