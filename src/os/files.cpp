#include "os/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "os/file_ban.h"

namespace banyan {

Fd open_file(const fs::path& path, int flags, mode_t mode) {
  FileBan::check(path.native());
  Fd file(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) throw system_error("open " + path.string());
  return file;
}

std::optional<std::string> read_file(const fs::path& path, std::size_t limit) {
  FileBan::check(path.native());
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw system_error("read " + path.string());
  if (!S_ISREG(status.st_mode)) throw Error(ErrorKind::refused, path.string() + " is not a regular file");
  if (static_cast<std::size_t>(status.st_size) > limit) {
    throw Error(ErrorKind::refused, fmt::format("{} is over the limit of {}", path.string(), human_size(limit)));
  }
  return read_all(file.get());
}

std::string draft_name() { return ".banyan-" + new_id('t'); }

void replace_file(const fs::path& path, std::string_view content, mode_t mode) {
  const fs::path draft = path.parent_path() / draft_name();
  const Fd file = open_file(draft, O_WRONLY | O_CREAT | O_EXCL);
  ScopeExit discard([&] { unlink(draft.c_str()); });
  write_all(file.get(), content);
  if (fchmod(file.get(), mode) != 0 || fsync(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
    throw system_error("write " + path.string());
  }
  discard.dismiss();
}

fs::path private_directory(const fs::path& path) {
  if (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return path;
  if (errno != ENOENT || !path.has_relative_path()) throw system_error("create " + path.string());
  private_directory(path.parent_path());
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) throw system_error("create " + path.string());
  return path;
}

bool is_within(const fs::path& path, const fs::path& directory) {
  const std::string& inner = path.native();
  const std::string& outer = directory.native();
  return !outer.empty() && inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.back() == '/' || inner[outer.size()] == '/');
}

fs::path normal_path(const fs::path& path) {
  fs::path normal = path.lexically_normal();
  return normal.has_filename() || !normal.has_relative_path() ? normal : normal.parent_path();
}

Fd try_lock(const fs::path& path) {
  Fd file = open_file(path, O_RDWR | O_CREAT);
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) throw system_error("lock " + path.string());
  return {};
}

fs::file_type entry_type(const fs::path& path) {
  FileBan::check(path.native());
  std::error_code error;
  const auto type = fs::symlink_status(path, error).type();
  return error ? fs::file_type::not_found : type;
}

bool may_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

std::vector<fs::path> entries_of_type(const fs::path& directory, fs::file_type type) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    // These two use the type that the listing gave, where `symlink_status` would ask the kernel again.
    std::error_code gone;
    const bool link = entry->is_symlink(gone);
    const bool wanted = type == fs::file_type::symlink ? link : !link && entry->is_directory(gone);
    if (wanted) entries.push_back(entry->path());
  }
  return entries;
}

}  // namespace banyan
