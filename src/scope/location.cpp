#include "scope/location.h"

#include <fmt/format.h>

#include <cerrno>

namespace banyan {

Fd Location::try_open(const fs::path& path, OpenAs purpose) const {
  Fd base = try_open_canonical(base_);
  return base ? try_open_beneath(base, path.lexically_relative(base_), purpose) : std::move(base);
}

Error Location::failure(const std::string& action) const {
  switch (errno) {
    case ENOENT:
      return {ErrorKind::not_found, label_ + " does not exist", hint_if_missing_};
    case ENOTDIR:
      return {ErrorKind::not_found, fmt::format("cannot {} {}: a part of that path is not a directory", action, label_),
              "Check the path."};
    case ELOOP:
    case EXDEV:
      return {ErrorKind::refused, label_ + " became a link while it was being opened", "Try again."};
    default:
      return system_error(action + " " + label_);
  }
}

std::optional<FileStatus> Location::status() const {
  if (const Fd handle = try_open(path_, OpenAs::handle)) return status_of(handle);
  if (errno == ENOENT) return std::nullopt;
  throw failure("reach");
}

FileStatus Location::existing() const {
  const Fd handle = try_open(path_, OpenAs::handle);
  if (!handle) throw failure("reach");
  return status_of(handle);
}

Fd Location::open_file() const {
  const auto require_regular = [&](FileType type) {
    if (type == FileType::directory) {
      throw Error(ErrorKind::refused, label_ + " is a directory", "Name a file in it.");
    }
    if (type == FileType::special) {
      throw Error(ErrorKind::refused, label_ + " is a FIFO, socket or device, not a regular file",
                  "Banyan's tools handle regular files only.");
    }
  };
  // Asked first too, because merely opening a device or a FIFO has effects.
  require_regular(existing().type);
  Fd file = try_open(path_, OpenAs::input);
  if (!file) throw failure("read");
  require_regular(status_of(file).type);
  return file;
}

Fd Location::open_directory() const {
  if (existing().type != FileType::directory) {
    throw Error(ErrorKind::refused, label_ + " is not a directory", "Name the directory that holds it.");
  }
  Fd directory = try_open(path_, OpenAs::directory);
  if (!directory) throw failure("open");
  return directory;
}

Fd Location::open_parent() const {
  if (intent_ == Intent::read) throw Error(ErrorKind::failed, label_ + " was located for reading only");
  Fd parent = try_open(path_.parent_path(), OpenAs::directory);
  if (!parent) throw failure("open the directory of");
  return parent;
}

Fd Location::make_parent(mode_t umask) const {
  if (intent_ == Intent::read || try_open(path_.parent_path(), OpenAs::handle)) return open_parent();
  Fd directory = try_open(base_, OpenAs::handle);
  if (!directory) throw failure("create the directory of");
  for (const auto& part : path_.parent_path().lexically_relative(base_)) {
    const bool there = try_create_directory(directory, part, 0777 & ~umask) || errno == EEXIST;
    Fd inner = there ? try_open_beneath(directory, part, OpenAs::handle) : Fd();
    if (!inner) throw failure("create the directory of");
    directory = std::move(inner);
  }
  return open_parent();
}

}  // namespace banyan
