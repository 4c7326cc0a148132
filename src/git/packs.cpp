#include "git/packs.h"

#include <algorithm>

#include "os/handles.h"

namespace banyan {

std::vector<PackFile> linkable_packs(const fs::path& common_dir) {
  constexpr std::uint64_t smallest_size = 256 << 10;
  constexpr std::size_t largest_count = 4;
  constexpr std::size_t most = 8;

  const Fd repository = try_open_canonical(common_dir);
  const Fd directory = repository ? try_open_beneath(repository, "objects/pack", OpenAs::directory) : Fd();
  if (!directory) return {};
  std::vector<PackFile> all;
  for (const auto& [name, type] : list_entries(directory)) {
    if (type != FileType::file || name.starts_with('.') || !name.ends_with(".pack")) continue;
    const auto status = try_status(directory, name);
    if (!status || status->size < smallest_size) continue;
    all.push_back({common_dir / "objects/pack" / name, status->size, status->links > 1});
  }
  std::ranges::stable_sort(all, std::greater(), &PackFile::size);
  std::vector<PackFile> chosen;
  for (PackFile& pack : all) {
    if (chosen.size() < (pack.linked ? most : largest_count)) chosen.push_back(std::move(pack));
  }
  return chosen;
}

}  // namespace banyan
