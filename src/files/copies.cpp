#include "files/copies.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "base/time.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_copy = 1'000'000'000;
constexpr std::uint64_t room_for_copies = 4'000'000'000;
constexpr Timestamp shortest_keeping_ms = 24 * 3'600'000;  // a younger copy never makes room for another
constexpr Timestamp longest_keeping_ms = 14 * shortest_keeping_ms;

/// Sorts by time, as in "2026-01-31T09-30-00.250Z". Colons would upset `scp` and `tar`.
std::string copy_stamp(Timestamp time) {
  std::string stamp = iso_time(time);
  std::ranges::replace(stamp, ':', '-');
  return stamp.insert(stamp.size() - 1, fmt::format(".{:03}", time % 1000));
}

std::uint64_t size_in_name(const std::string& name) { return leading_number(name.substr(name.rfind('_') + 1)); }

}  // namespace

void Copies::make_room(const Fd& store, std::uint64_t needed) const {
  auto copies = list_entries(store);
  std::erase_if(copies, [](const DirectoryEntry& entry) { return entry.name.find("Z_k-") == std::string::npos; });
  for (const auto& copy : copies) needed += size_in_name(copy.name);
  const std::string expired = copy_stamp(now() - longest_keeping_ms);
  const std::string dispensable = copy_stamp(now() - shortest_keeping_ms);
  for (const auto& copy : copies) {
    if (copy.name >= (needed > room_for_copies ? dispensable : expired)) break;
    discard(store, copy.name);
    needed -= size_in_name(copy.name);
  }
  if (needed > room_for_copies) {
    throw Error(ErrorKind::refused, "recent copies fill the limit of " + human_size(room_for_copies),
                fmt::format("Delete those that are not needed from {}.", directory_.string()));
  }
}

std::string Copies::keep(const Tree& tree) try {
  const std::uint64_t size = tree.disk_size();
  if (size > largest_copy) {
    throw Error(ErrorKind::refused,
                fmt::format("at {} it is over the limit of {}", human_size(size), human_size(largest_copy)),
                "If it may be lost for good, delete it with run_command.");
  }
  const Fd store = open_file(private_directory(directory_), O_RDONLY | O_DIRECTORY);
  const std::string name = fmt::format("{}_{}_{}", copy_stamp(now()), new_id('k'), size);
  const fs::path copy = directory_ / name / tree.location().path().relative_path();
  {
    const std::lock_guard lock(accounting_);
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
