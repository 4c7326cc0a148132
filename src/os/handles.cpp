#include "os/handles.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <linux/openat2.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "os/file_ban.h"
#include "os/file_times.h"

namespace banyan {
namespace {

constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

FileType type_in_mode(mode_t mode) {
  if (S_ISREG(mode)) return FileType::file;
  if (S_ISDIR(mode)) return FileType::directory;
  return S_ISLNK(mode) ? FileType::link : FileType::special;
}

FileStatus to_file_status(const struct stat& raw) {
  return {.type = type_in_mode(raw.st_mode),
          .mode = raw.st_mode & 07777,
          .owner = raw.st_uid,
          .group = raw.st_gid,
          .size = static_cast<std::uint64_t>(raw.st_size),
          .inode = raw.st_ino,
          .links = raw.st_nlink,
          .modified_ns = raw.st_mtim.tv_sec * nanoseconds_per_second + raw.st_mtim.tv_nsec,
          .changed_ns = raw.st_ctim.tv_sec * nanoseconds_per_second + raw.st_ctim.tv_nsec};
}

Fd open_without_links(int directory, const char* path, int flags, std::uint64_t resolve) {
  FileBan::check(path);
  open_how how{.flags = static_cast<std::uint64_t>(flags | O_CLOEXEC), .resolve = resolve | RESOLVE_NO_SYMLINKS};
  return Fd(static_cast<int>(TEMP_FAILURE_RETRY(syscall(SYS_openat2, directory, path, &how, sizeof how))));
}

/// Access control lists are among them. One that this user may not set is left out, as `cp -a` does.
void copy_extended_attributes(const Fd& from, const Fd& to) {
  if (flistxattr(from.get(), nullptr, 0) <= 0) return;
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  names.resize(std::max<ssize_t>(flistxattr(from.get(), names.data(), names.size()), 0));
  for (const auto listed : split(names, '\0')) {
    const std::string name(listed);
    const ssize_t size = fgetxattr(from.get(), name.c_str(), value.data(), value.size());
    if (size >= 0) fsetxattr(to.get(), name.c_str(), value.data(), size, 0);
  }
}

}  // namespace

bool is_unchanged(const FileStatus& before, const FileStatus& after) {
  return before.type == after.type && before.inode == after.inode && before.size == after.size &&
         before.modified_ns == after.modified_ns;
}

FileStatus status_of(const Fd& file) {
  struct stat raw{};
  if (fstat(file.get(), &raw) != 0) throw system_error("examine a file");
  return to_file_status(raw);
}

std::optional<FileStatus> try_status(const Fd& directory, const std::string& name) {
  struct stat raw{};
  if (fstatat(directory.get(), name.c_str(), &raw, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  return to_file_status(raw);
}

std::optional<FileStatus> try_followed_status(const fs::path& path) {
  struct stat raw{};
  if (stat(path.c_str(), &raw) != 0) return std::nullopt;
  return to_file_status(raw);
}

Fd try_open_canonical(const fs::path& directory) {
  return open_without_links(AT_FDCWD, directory.c_str(), O_PATH | O_DIRECTORY, 0);
}

Fd open_canonical(const fs::path& directory) {
  Fd handle = try_open_canonical(directory);
  if (!handle) throw system_error("open " + directory.string());
  return handle;
}

bool is_canonical_directory(const fs::path& path) {
  const std::string text = path.native() + '/';
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  return path.is_absolute() && !has("//") && !has("/./") && !has("/../") && try_open_canonical(path);
}

Fd try_open_beneath(const Fd& directory, const std::string& relative, OpenAs purpose) {
  int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY;
  if (purpose == OpenAs::handle) flags = O_PATH | O_NOFOLLOW;
  if (purpose == OpenAs::directory) flags = O_RDONLY | O_DIRECTORY;
  return open_without_links(directory.get(), relative.empty() ? "." : relative.c_str(), flags, RESOLVE_BENEATH);
}

bool means_gone(int error) { return error == ENOENT || error == ENOTDIR || error == ELOOP; }

Fd try_create_file(const Fd& directory, const std::string& name) {
  return Fd(openat(directory.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
}

bool try_create_directory(const Fd& directory, const std::string& name, mode_t mode) {
  if (mkdirat(directory.get(), name.c_str(), 0700) != 0) return false;
  const Fd created = try_open_beneath(directory, name, OpenAs::directory);
  if (created) set_mode(created, mode | (status_of(created).mode & S_ISGID));
  return static_cast<bool>(created);
}

bool try_create_link(const Fd& directory, const std::string& name, const std::string& target) {
  return symlinkat(target.c_str(), directory.get(), name.c_str()) == 0;
}

std::optional<std::string> try_read_link(const Fd& directory, const std::string& name) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlinkat(directory.get(), name.c_str(), target.data(), target.size());
  return size < 0 ? std::nullopt : std::optional(std::string(target.data(), size));
}

bool try_remove(const Fd& directory, const std::string& name, FileType type) {
  return unlinkat(directory.get(), name.c_str(), type == FileType::directory ? AT_REMOVEDIR : 0) == 0;
}

bool try_replace(const Fd& from_directory, const std::string& from, const Fd& to_directory, const std::string& to) {
  return renameat(from_directory.get(), from.c_str(), to_directory.get(), to.c_str()) == 0;
}

bool try_rename(const Fd& from_directory, const std::string& from, const Fd& to_directory, const std::string& to) {
  if (renameat2(from_directory.get(), from.c_str(), to_directory.get(), to.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (errno != EINVAL) return false;
  // NFS and some FUSE file systems lack the flag.
  if (!try_status(to_directory, to)) {
    return renameat(from_directory.get(), from.c_str(), to_directory.get(), to.c_str()) == 0;
  }
  errno = EEXIST;
  return false;
}

bool try_exchange(const Fd& directory, const std::string& name, const Fd& other_directory, const std::string& other) {
  return renameat2(directory.get(), name.c_str(), other_directory.get(), other.c_str(), RENAME_EXCHANGE) == 0;
}

bool try_hard_link(const Fd& file, const Fd& directory, const std::string& name) {
  const std::string source = "/proc/self/fd/" + std::to_string(file.get());
  return linkat(AT_FDCWD, source.c_str(), directory.get(), name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool may_write(const Fd& directory, const std::string& name) {
  return faccessat(directory.get(), name.c_str(), W_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

std::vector<DirectoryEntry> list_entries(const Fd& directory) {
  std::vector<DirectoryEntry> entries;
  alignas(dirent64) std::array<char, 32768> buffer;
  while (const ssize_t size = getdents64(directory.get(), buffer.data(), buffer.size())) {
    if (size < 0 && errno == ENOENT) break;  // removed meanwhile
    if (size < 0) throw system_error("list a directory");
    for (ssize_t at = 0; at < size;) {
      const auto* raw = reinterpret_cast<const dirent64*>(buffer.data() + at);
      at += raw->d_reclen;
      DirectoryEntry entry{raw->d_name, type_in_mode(DTTOIF(raw->d_type))};
      if (entry.name == "." || entry.name == "..") continue;
      if (raw->d_type == DT_UNKNOWN) entry.type = try_status(directory, entry.name).value_or(FileStatus{}).type;
      entries.push_back(std::move(entry));
    }
  }
  std::ranges::sort(entries, {}, &DirectoryEntry::name);
  return entries;
}

std::size_t read_at(const Fd& file, std::uint64_t offset, std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(file.get(), buffer.data() + filled, buffer.size() - filled, static_cast<off_t>(offset + filled)));
    if (count < 0) throw system_error("read a file");
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

bool try_copy_content(const Fd& from, const Fd& to) {
  off_t offset = 0;
  while (const ssize_t count = TEMP_FAILURE_RETRY(sendfile(to.get(), from.get(), &offset, 1 << 30))) {
    if (count < 0) return false;
  }
  return true;
}

bool copy_attributes(const Fd& from, const Fd& to) {
  const FileStatus wanted = status_of(from);
  const bool owned = fchown(to.get(), wanted.owner, wanted.group) == 0;
  const bool grouped = owned || fchown(to.get(), -1, wanted.group) == 0;
  copy_extended_attributes(from, to);
  // Last, because a change of owner clears the set-id bits. They must not pass to another owner.
  set_mode(to, wanted.mode & ~(owned ? 0 : S_ISUID) & ~(grouped ? 0 : S_ISGID));
  return owned;
}

void set_mode(const Fd& file, mode_t mode) {
  // File systems without modes, such as FAT, refuse.
  if (fchmod(file.get(), mode) != 0 && errno != EPERM && errno != EOPNOTSUPP) throw system_error("set a file's mode");
}

void set_modified(const Fd& file, std::int64_t modified_ns) {
  const std::array<timespec, 2> times{
      {{0, UTIME_OMIT}, {modified_ns / nanoseconds_per_second, modified_ns % nanoseconds_per_second}}};
  futimens(file.get(), times.data());
}

bool try_sync(const Fd& file) { return fsync(file.get()) == 0; }

bool try_sync_file_system(const Fd& file) { return syncfs(file.get()) == 0; }

}  // namespace banyan
