#include "files/keeper.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <charconv>
#include <mutex>

#include "base/ids.h"
#include "base/text.h"
#include "base/time.h"

namespace banyan {
namespace {

/// Sorts by time, as in "2026-01-31T09-30-00.250Z". Colons would upset `scp` and `tar`.
std::string copy_stamp(Timestamp time) {
  std::string stamp = iso_time(time);
  std::ranges::replace(stamp, ':', '-');
  return stamp.insert(stamp.size() - 1, fmt::format(".{:03}", time % 1000));
}

std::uint64_t size_in_name(const std::string& name) {
  std::uint64_t size = 0;
  std::from_chars(name.data() + (name.rfind('_') + 1), name.data() + name.size(), size);
  return size;
}

}  // namespace

void Copies::make_room(const Fd& store, std::uint64_t needed) const {
  auto copies = list_entries(store);
  std::erase_if(copies, [](const DirectoryEntry& entry) { return entry.name.find("Z_k-") == std::string::npos; });
  for (const auto& copy : copies) needed += size_in_name(copy.name);
  const std::string expired = copy_stamp(now() - limits_.longest.count());
  const std::string dispensable = copy_stamp(now() - limits_.shortest.count());
  for (const auto& copy : copies) {
    if (copy.name >= (needed > limits_.all ? dispensable : expired)) break;
    discard(store, copy.name);
    needed -= size_in_name(copy.name);
  }
  if (needed > limits_.all) {
    throw Error(ErrorKind::refused, "recent copies fill the limit of " + human_size(limits_.all),
                fmt::format("Delete those that are not needed from {}.", directory_.string()));
  }
}

std::string Copies::keep(const Tree& tree) try {
  const std::uint64_t size = tree.disk_size();
  if (size > limits_.one) {
    throw Error(ErrorKind::refused,
                fmt::format("at {} it is over the limit of {}", human_size(size), human_size(limits_.one)),
                "If it may be lost for good, delete it with run_command.");
  }
  const Fd store = open_file(private_directory(directory_), O_RDONLY | O_DIRECTORY);
  const std::string name = fmt::format("{}_{}_{}", copy_stamp(now()), new_id('k'), size);
  const fs::path copy = directory_ / name / tree.location().path().relative_path();
  {
    static std::mutex accounting;
    const std::lock_guard lock(accounting);
    make_room(store, size);
    private_directory(directory_ / name);
  }
  try {
    tree.copy_to(open_file(private_directory(copy.parent_path()), O_RDONLY | O_DIRECTORY), copy.filename());
  } catch (const std::exception&) {
    discard(store, name);
    throw;
  }
  return copy;
} catch (const Error& error) {
  throw Error(
      ErrorKind::refused,
      fmt::format("{} was left as it is, since no copy of it can be kept: {}", tree.location().label(), error.what()),
      error.hint().empty() ? fmt::format("Copies go to {}. Check the space and the permissions.", directory_.string())
                           : error.hint());
}

}  // namespace banyan
