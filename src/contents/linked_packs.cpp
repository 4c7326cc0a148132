#include "contents/linked_packs.h"

#include <fcntl.h>

#include <cerrno>

#include "base/error.h"

namespace banyan {
namespace {

std::string pack_link_name(std::int64_t number) { return std::to_string(number) + ".pack"; }

}  // namespace

LinkedPacks::LinkedPacks(const fs::path& directory, Database& catalog)
    : directory_(open_file(private_directory(directory), O_RDONLY | O_DIRECTORY)), catalog_(catalog) {
  for (const std::int64_t number : catalog_.values<std::int64_t>("SELECT number FROM packs")) load(number);
}

LinkedPackPtr LinkedPacks::load(std::int64_t number) {
  const Row row = catalog_.query("SELECT repository, size, modified_ns FROM packs WHERE number = ?", {number}).at(0);
  Fd file = try_open_beneath(directory_, pack_link_name(number), OpenAs::input);
  // A repository's owner can take away the right to read it, which must not lock the whole store.
  if (!file && errno != ENOENT && errno != EACCES) throw system_error("open a pack that checkpoints have linked");
  return packs_[number] = std::make_shared<const LinkedPack>(LinkedPack{number, row.get("repository"), std::move(file),
                                                                        row.get<std::uint64_t>("size"),
                                                                        row.get<std::int64_t>("modified_ns")});
}

LinkedPackPtr LinkedPacks::link(const Fd& pack, const fs::path& repository) {
  const FileStatus status = status_of(pack);
  const std::lock_guard lock(mutex_);
  for (const auto& [number, known] : packs_) {
    const FileStatus linked = known->status();
    if (linked.inode == status.inode && linked.size == status.size) return known;
  }
  const std::int64_t number = catalog_.value<std::int64_t>(
      "INSERT INTO packs (repository, size, modified_ns) VALUES (?, ?, ?) RETURNING number",
      {repository, status.size, status.modified_ns});
  if (try_hard_link(pack, directory_, pack_link_name(number)) && try_sync(pack) && try_sync(directory_)) {
    return load(number);
  }
  const int cause = errno;
  try_remove(directory_, pack_link_name(number), FileType::file);
  catalog_.execute("DELETE FROM packs WHERE number = ?", {number});
  errno = cause;
  return nullptr;
}

LinkedPackPtr LinkedPacks::find(std::int64_t number) const {
  const std::lock_guard lock(mutex_);
  const auto found = packs_.find(number);
  return found == packs_.end() ? nullptr : found->second;
}

std::vector<LinkedPackPtr> LinkedPacks::all() const {
  const std::lock_guard lock(mutex_);
  std::vector<LinkedPackPtr> packs;
  packs.reserve(packs_.size());
  for (const auto& [number, pack] : packs_) packs.push_back(pack);
  return packs;
}

void LinkedPacks::record_check(const LinkedPack& pack, const FileStatus& status) {
  const std::lock_guard lock(mutex_);
  const int changed = catalog_.execute("UPDATE packs SET size = ?, modified_ns = ? WHERE number = ?",
                                       {status.size, status.modified_ns, pack.number});
  if (changed > 0) load(pack.number);
}

void LinkedPacks::remove_unused() {
  const std::lock_guard lock(mutex_);
  const auto unused = catalog_.values<std::int64_t>("SELECT number FROM packs EXCEPT SELECT pack FROM contents");
  // Deletions that are not yet on disk could come undone in a power cut, and leave contents without their pack.
  if (!unused.empty()) catalog_.query("PRAGMA wal_checkpoint");
  for (const std::int64_t number : unused) {
    if (!try_remove(directory_, pack_link_name(number), FileType::file) && errno != ENOENT) {
      throw system_error("remove a pack that checkpoints have linked");
    }
    packs_.erase(number);
    catalog_.execute("DELETE FROM packs WHERE number = ?", {number});
  }
}

}  // namespace banyan
