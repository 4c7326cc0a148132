#include "checkpoint/on_disk.h"

#include <cerrno>

#include "base/error.h"
#include "contents/object_id.h"

namespace banyan {

Place Place::of(const fs::path& root, const fs::path& path) {
  const Fd top = try_open_canonical(root);
  if (!top) throw system_error("open " + root.string());
  Fd parent = try_open_beneath(top, path.parent_path(), OpenAs::directory);
  if (!parent && !means_gone(errno)) throw system_error("open " + (root / path).parent_path().string());
  return {std::move(parent), path.filename()};
}

FileVersion Place::version(std::uint64_t largest) const {
  if (!directory) return {};
  const auto status = try_status(directory, name);
  if (!status) return {errno == ENOENT ? EntryKind::absent : EntryKind::unreadable};
  if (status->type == FileType::directory) return {EntryKind::directory, status->mode};
  if (status->type == FileType::link) {
    const auto target = try_read_link(directory, name);
    if (target) return {EntryKind::link, 0, target->size(), ObjectId::of(*target).hex()};
  } else if (status->type == FileType::file) {
    if (status->size > largest) return {EntryKind::too_large};
    const Fd file = try_open_beneath(directory, name, OpenAs::input);
    if (!file || !is_unchanged(*status, status_of(file))) return {EntryKind::unreadable};
    const auto id = ObjectId::of_file(file, status->size);
    if (id && is_unchanged(*status, status_of(file))) return {EntryKind::file, status->mode, status->size, id->hex()};
  }
  return {EntryKind::unreadable};
}

}  // namespace banyan
