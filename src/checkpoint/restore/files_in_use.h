#pragma once

#include <array>
#include <string>
#include <string_view>

#include "os/files.h"

namespace banyan {

/// What SQLite adds to a database's name for the files that belong to it. One from another moment corrupts it.
inline constexpr std::array<std::string_view, 3> companion_suffixes{"-wal", "-shm", "-journal"};

/// The path without such a suffix.
std::string without_companion_suffix(const std::string& path);

/// An SQLite database with the committed pages of its `-wal` written into it, as closing it would leave it.
std::string with_log_folded(std::string database, std::string_view log);

/// Whether a process has the file open for writing. It would go on with the replaced one, and lose what it writes.
bool is_being_written(const fs::path& root, const std::string& path);

}  // namespace banyan
