#include "os/disk_use.h"

#include <fts.h>
#include <sys/stat.h>

#include <array>
#include <memory>

#include "base/error.h"

namespace banyan {

std::uint64_t DiskUse::add(const std::filesystem::path& folder) {
  std::error_code missing;
  std::string top = std::filesystem::canonical(folder, missing);
  if (missing || counted_.contains(top)) return 0;
  const std::array<char*, 2> tops{top.data(), nullptr};
  const std::unique_ptr<FTS, int (*)(FTS*)> walk(fts_open(tops.data(), FTS_PHYSICAL | FTS_NOCHDIR, nullptr), fts_close);
  if (!walk) throw system_error("measure " + top);
  std::uint64_t bytes = 0;
  while (FTSENT* entry = fts_read(walk.get())) {
    throw_if_stopped(stop_);
    if (entry->fts_info == FTS_D &&
        (counted_.contains(entry->fts_path) || std::string_view(entry->fts_name).starts_with(".deleted-"))) {
      fts_set(walk.get(), entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_F || (entry->fts_info == FTS_D && entry->fts_level > 0)) {
      bytes += static_cast<std::uint64_t>(entry->fts_statp->st_blocks) * 512;
    }
  }
  counted_.insert(top);
  return bytes;
}

}  // namespace banyan
