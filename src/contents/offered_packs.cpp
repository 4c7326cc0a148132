#include "contents/offered_packs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "git/objects/pack_reader.h"
#include "git/packs.h"

namespace banyan {
namespace {

Fd open_pack_part(const fs::path& path) {
  const Fd directory = try_open_canonical(path.parent_path());
  Fd file = directory ? try_open_beneath(directory, path.filename(), OpenAs::input) : Fd();
  return file && status_of(file).type == FileType::file ? std::move(file) : Fd();
}

}  // namespace

struct OfferedPacks::Candidate {
  fs::path repository;
  Fd pack;
  PackIndex index;
  std::optional<LinkedPackPtr> link;  // null once linking has failed
};

void OfferedPacks::offer(const fs::path& common_dir) {
  const std::lock_guard lock(mutex_);
  if (offered_.insert(common_dir).second) unopened_.push_back(common_dir);
}

std::vector<std::shared_ptr<OfferedPacks::Candidate>> OfferedPacks::candidates() {
  const std::lock_guard lock(mutex_);
  for (const fs::path& repository : std::exchange(unopened_, {})) {
    for (const PackFile& file : linkable_packs(repository)) {
      Fd pack = open_pack_part(file.path);
      Fd index = open_pack_part(file.index_path());
      if (!pack || !index) continue;
      candidates_.push_back(
          std::make_shared<Candidate>(Candidate{repository, std::move(pack), PackIndex(std::move(index))}));
    }
  }
  return candidates_;
}

LinkedPackPtr OfferedPacks::link(Candidate& candidate) {
  const std::lock_guard lock(mutex_);
  if (candidate.link) return *candidate.link;
  LinkedPackPtr link = linked_.link(candidate.pack, candidate.repository);
  const int cause = errno;
  if (!link) {
    notices_.insert(fmt::format(
        "checkpoints copy the files of {}, which takes more disk, because its packs cannot be linked: {}",
        candidate.repository.string(),
        cause == EXDEV ? "Banyan's data is on another file system" : std::generic_category().message(cause)));
  }
  candidate.link = link;
  return link;
}

bool OfferedPacks::may_have(const ObjectId& id) {
  return std::ranges::any_of(candidates(),
                             [&](const auto& candidate) { return candidate->index.find(id.raw()).has_value(); });
}

std::optional<ObjectPlace> OfferedPacks::find(const ObjectId& id, std::string_view content) {
  const auto all = candidates();
  thread_local std::size_t last_match = 0;  // a thread reads one root's files, so the next one is likely there too
  const std::size_t first = last_match;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::size_t tried = (first + i) % all.size();
    const auto offset = all[tried]->index.find(id.raw());
    const LinkedPackPtr pack = offset ? link(*all[tried]) : nullptr;
    if (!pack || !pack->file || unpack_blob(pack->file, *offset) != content) continue;
    last_match = tried;
    return ObjectPlace{id, content.size(), pack->number, *offset};
  }
  return std::nullopt;
}

std::vector<std::string> OfferedPacks::notices() const {
  const std::lock_guard lock(mutex_);
  return {notices_.begin(), notices_.end()};
}

}  // namespace banyan
