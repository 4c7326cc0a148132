#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/files.h"

// Files named relative to a directory handle. Nothing here follows a link.
// The `try_` functions leave the reason in `errno`, for the caller to word with the name that the user knows.
namespace banyan {

enum class FileType { file, directory, link, special };

struct FileStatus {
  FileType type = FileType::special;
  mode_t mode = 0;  // the permission bits
  uid_t owner = 0;
  gid_t group = 0;
  std::uint64_t size = 0;
  std::uint64_t inode = 0;
  std::uint64_t links = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  // of the inode, which no program can set
};

/// Whether two looks at one name saw the same file, unwritten in between.
bool is_unchanged(const FileStatus& before, const FileStatus& after);

FileStatus status_of(const Fd& file);
std::optional<FileStatus> try_status(const Fd& directory, const std::string& name);

enum class OpenAs {
  handle,     // anything, even a link or a FIFO, without opening it for input
  directory,  // for listing
  input,      // never waits, so check the type afterwards
};

/// A handle on a directory. Fails with ELOOP if the path leads through a link.
Fd try_open_canonical(const fs::path& directory);
/// The same, and throws.
Fd open_canonical(const fs::path& directory);

/// Costs far less than resolving the path.
bool is_canonical_directory(const fs::path& path);

/// Fails with ELOOP if the path leads through a link, and with EXDEV if it leaves the directory.
Fd try_open_beneath(const Fd& directory, const std::string& relative, OpenAs purpose);

/// Whether an `errno` says only that what was listed has gone, or has become something else.
bool means_gone(int error);

/// A new file for output, closed to other users.
Fd try_create_file(const Fd& directory, const std::string& name);
/// With exactly this mode, whatever this process's umask is.
bool try_create_directory(const Fd& directory, const std::string& name, mode_t mode);
bool try_create_link(const Fd& directory, const std::string& name, const std::string& target);
std::optional<std::string> try_read_link(const Fd& directory, const std::string& name);
/// A directory must be empty.
bool try_remove(const Fd& directory, const std::string& name, FileType type);
bool try_replace(const Fd& from_directory, const std::string& from, const Fd& to_directory, const std::string& to);
/// Fails with EEXIST rather than replace anything.
bool try_rename(const Fd& from_directory, const std::string& from, const Fd& to_directory, const std::string& to);
/// Gives each of two entries the other's place, in one step. Fails with EINVAL where that is unsupported.
bool try_exchange(const Fd& directory, const std::string& name, const Fd& other_directory, const std::string& other);
/// Gives the very file that is open another name, whatever has become of its path.
bool try_hard_link(const Fd& file, const Fd& directory, const std::string& name);
bool may_write(const Fd& directory, const std::string& name);

struct DirectoryEntry {
  std::string name;
  FileType type;
};

/// Sorted by name, as bytes. The directory is one that was just opened for listing.
std::vector<DirectoryEntry> list_entries(const Fd& directory);

/// Fills the buffer, unless the file ends first.
std::size_t read_at(const Fd& file, std::uint64_t offset, std::span<char> buffer);
bool try_copy_content(const Fd& from, const Fd& to);

/// Gives `to` the owner, extended attributes and mode of `from`. False if the owner could not be given.
bool copy_attributes(const Fd& from, const Fd& to);
void set_mode(const Fd& file, mode_t mode);
void set_modified(const Fd& file, std::int64_t modified_ns);
bool try_sync(const Fd& file);
bool try_sync_file_system(const Fd& file);

}  // namespace banyan
