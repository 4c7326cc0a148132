#include "checkpoint/stamps.h"

#include <algorithm>

#include "base/error.h"

namespace banyan {
namespace {

fs::path stamps_file(const fs::path& directory, const fs::path& root) {
  return directory / ObjectId::of(root.native()).hex();
}

}  // namespace

Stamp stamp_of(const FileStatus& status) {
  const std::array<std::uint64_t, 4> numbers{status.inode, status.size, static_cast<std::uint64_t>(status.modified_ns),
                                             static_cast<std::uint64_t>(status.changed_ns)};
  return hash_content({reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
}

Stamps Stamps::load(const fs::path& directory, const fs::path& root) {
  try {
    Stamps stamps;
    CacheReader(stamps_file(directory, root)).read(stamps.records_);
    return stamps;
  } catch (const Error&) {
    return {};
  }
}

void Stamps::save(const fs::path& directory, const fs::path& root) {
  std::ranges::sort(records_, {}, [](const Record& record) { return record.stamp.low; });
  try {
    CacheWriter output(stamps_file(directory, root));
    output.write(records_);
    output.commit();
    prune_cache(directory);
  } catch (const std::exception&) {
    return;  // the next daemon only reads more
  }
}

const ObjectId* Stamps::find(const Stamp& stamp) const {
  const auto found =
      std::ranges::lower_bound(records_, stamp.low, {}, [](const Record& record) { return record.stamp.low; });
  return found != records_.end() && found->stamp == stamp ? &found->id : nullptr;
}

}  // namespace banyan
