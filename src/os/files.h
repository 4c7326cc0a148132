#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "os/fd.h"

// Files named by path. What an agent names goes through scope/ instead.
namespace banyan {

namespace fs = std::filesystem;

Fd open_file(const fs::path& path, int flags, mode_t mode = 0600);

/// Nothing if there is no such file. Refuses what is not a regular file, or is over `limit` bytes.
std::optional<std::string> read_file(const fs::path& path, std::size_t limit = 16 << 20);

/// Readers see the old content or the new, after a crash too.
void replace_file(const fs::path& path, std::string_view content, mode_t mode = 0600);

/// Creates the directory, closed to other users, with its parents, and returns it.
fs::path private_directory(const fs::path& path);

/// Whether `path` is `directory` or lies beneath it, by whole components. Both are normal and absolute.
bool is_within(const fs::path& path, const fs::path& directory);

/// Lexically normal, without a final slash.
fs::path normal_path(const fs::path& path);

/// An exclusive lock that lasts as long as the descriptor; none if someone else holds it.
Fd try_lock(const fs::path& path);

}  // namespace banyan
