#include "git/index_file.h"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "git/config.h"
#include "git/objects/id_hasher.h"

namespace banyan {
namespace {

constexpr std::uint32_t name_length_bits = 0x0FFF;
constexpr std::uint32_t assume_unchanged_bit = 0x8000;
constexpr std::uint32_t skip_work_tree_bit = 0x4000U << 16U;
constexpr std::uint32_t sparse_directory_mode = 040000;
constexpr std::size_t fields_before_mode = 6;

using EntriesOfPath = std::span<const IndexEntry>;

/// The positions of the set bits in an EWAH bitmap, all below `limit`.
std::vector<std::size_t> read_bitmap(BinaryReader& input, std::size_t limit) {
  std::vector<std::size_t> positions;
  std::uint64_t position = 0;
  const auto next_bit = [&](bool set) {
    if (set && position >= limit) throw input.damaged();
    if (set) positions.push_back(position);
    ++position;
  };
  input.take(4);
  BinaryReader words(input.take(8 * input.big_endian(4)), "index");
  input.take(4);
  while (!words.rest().empty()) {
    const std::uint64_t marker = words.big_endian(8);
    const std::uint64_t run = 64 * ((marker >> 1U) & 0xFFFFFFFFU);
    if ((marker & 1U) == 0) position += run;
    for (std::uint64_t i = 0; (marker & 1U) != 0 && i < run; ++i) next_bit(true);
    for (std::uint64_t literals = marker >> 33U; literals > 0; --literals) {
      const std::uint64_t word = words.big_endian(8);
      for (unsigned bit = 0; bit < 64; ++bit) next_bit(((word >> bit) & 1U) != 0);
    }
  }
  return positions;
}

auto index_order(const IndexEntry& entry) {
  return std::pair<std::string_view, std::uint32_t>(entry.path, entry.flags & index_stage_bits);
}

/// A split index lists what it deletes and replaces in a shared one. Its first entries are the replacements.
IndexEntries joined_index(IndexEntries own, IndexEntries shared, BinaryReader& link) {
  if (!link.rest().empty()) {
    const auto deleted = read_bitmap(link, shared.size());
    const auto replaced = read_bitmap(link, shared.size());
    if (replaced.size() > own.size()) throw link.damaged();
    for (std::size_t i = 0; i < replaced.size(); ++i) {
      own[i].path.clear();
      std::swap(own[i].path, shared[replaced[i]].path);
    }
    for (const std::size_t position : deleted) shared[position].path.clear();
  }
  std::ranges::move(shared, std::back_inserter(own));
  std::erase_if(own, [](const IndexEntry& entry) { return entry.path.empty(); });
  std::ranges::sort(own, {}, index_order);
  own.erase(std::ranges::unique(own, {}, index_order).begin(), own.end());
  return own;
}

/// Calls `visit` with each index's entries for one path after another.
template <std::size_t count, class Visit>
void for_each_staged_path(std::array<EntriesOfPath, count> rests, const Visit& visit) {
  for (;;) {
    const std::string* path = nullptr;
    for (const EntriesOfPath rest : rests) {
      if (!rest.empty() && (path == nullptr || rest[0].path < *path)) path = &rest[0].path;
    }
    if (path == nullptr) return;
    std::array<EntriesOfPath, count> sides;
    for (std::size_t i = 0; i < count; ++i) {
      std::size_t size = 0;
      while (size < rests[i].size() && rests[i][size].path == *path) ++size;
      sides[i] = rests[i].first(size);
      rests[i] = rests[i].subspan(size);
    }
    visit(*path, sides);
  }
}

bool stage_same(EntriesOfPath one, EntriesOfPath other) {
  return std::ranges::equal(one, other, &IndexEntry::stages_same);
}

bool has_file_as_folder(const IndexEntries& entries) {
  return std::ranges::any_of(entries, [&](const IndexEntry& entry) {
    const std::string prefix = entry.path.ends_with('/') ? entry.path : entry.path + '/';
    const auto inner = std::ranges::upper_bound(entries, prefix, {}, &IndexEntry::path);
    return inner != entries.end() && inner->path.starts_with(prefix) &&
           ((entry.flags | inner->flags) & index_stage_bits) == 0;
  });
}

void append_varint(std::string& bytes, std::size_t value) {
  const std::size_t start = bytes.size();
  bytes += static_cast<char>(value & 0x7FU);
  while ((value >>= 7U) != 0) bytes.insert(start, 1, static_cast<char>(0x80U | (--value & 0x7FU)));
}

}  // namespace

bool IndexEntry::is_conflicted() const { return (flags & index_stage_bits) != 0; }

bool IndexEntry::skips_work_tree() const { return (flags & skip_work_tree_bit) != 0; }

bool IndexEntry::is_unwatched() const { return (flags & (assume_unchanged_bit | skip_work_tree_bit)) != 0; }

bool IndexEntry::has_seen(const FileStatus& file) const {
  // The change time and the modification time, each as seconds and nanoseconds; the size comes last.
  const auto time_at = [&](std::size_t field) {
    return (std::int64_t{status.at(field)} * 1'000'000'000) + status.at(field + 1);
  };
  return time_at(0) == file.changed_ns && time_at(2) == file.modified_ns &&
         status.back() == static_cast<std::uint32_t>(file.size);
}

bool IndexEntry::stages_same(const IndexEntry& other) const {
  return id == other.id && mode == other.mode && flags == other.flags;
}

std::size_t object_id_size(std::string_view config) {
  const bool long_ids = std::ranges::any_of(parse_git_config(config), [](const GitConfigEntry& entry) {
    return entry.key == "extensions.objectformat" && entry.value == "sha256";
  });
  return long_ids ? SHA256_DIGEST_LENGTH : SHA_DIGEST_LENGTH;
}

std::size_t object_id_size(const Repository& repository) {
  return object_id_size(std::string_view(read_git_file(repository.common_dir / "config")));
}

IndexEntry read_index_entry(BinaryReader& input, std::uint64_t version, std::size_t id_size,
                            std::string_view previous) {
  const std::size_t start = input.rest().size();
  IndexEntry entry;
  std::array<std::uint32_t, 10> numbers;
  std::memcpy(numbers.data(), input.take(sizeof numbers).data(), sizeof numbers);
  entry.mode = be32toh(numbers[fields_before_mode]);
  for (std::size_t i = 0; i < entry.status.size(); ++i)
    entry.status.at(i) = be32toh(numbers.at(i < fields_before_mode ? i : i + 1));
  std::ranges::copy(input.take(id_size), entry.id.begin());
  const std::uint32_t flags = input.big_endian(2);
  entry.flags = flags & ~(name_length_bits | index_extended_bit);
  if ((flags & index_extended_bit) != 0) entry.flags |= input.big_endian(2) << 16U;
  if (version == 4) {
    const std::uint64_t dropped = input.varint();
    if (dropped > previous.size()) throw input.damaged();
    entry.path = previous.substr(0, previous.size() - dropped);
  }
  entry.path += input.take(input.rest().find('\0'));
  if (entry.path.size() > 16 * name_length_bits) throw input.damaged();
  input.take(version == 4 ? 1 : 8 - ((start - input.rest().size()) % 8));
  return entry;
}

void append_big_endian(std::string& bytes, std::uint32_t value, unsigned size) {
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
}

void append_index_entry(std::string& bytes, const IndexEntry& entry, std::size_t id_size,
                        std::optional<std::string_view> previous) {
  const std::size_t start = bytes.size();
  for (std::size_t i = 0; i < entry.status.size(); ++i) {
    if (i == fields_before_mode) append_big_endian(bytes, entry.mode, 4);
    append_big_endian(bytes, entry.status.at(i), 4);
  }
  bytes.append(entry.id.data(), id_size);
  const std::uint32_t length = std::min<std::size_t>(entry.path.size(), name_length_bits);
  append_big_endian(bytes, entry.flags | length | (entry.is_extended() ? index_extended_bit : 0), 2);
  if (entry.is_extended()) append_big_endian(bytes, entry.flags >> 16U, 2);
  if (previous) {
    const std::size_t shared = std::ranges::mismatch(entry.path, *previous).in1 - entry.path.begin();
    append_varint(bytes, previous->size() - shared);
    bytes.append(entry.path, shared).push_back('\0');
  } else {
    bytes += entry.path;
    bytes.append(8 - ((bytes.size() - start) % 8), '\0');
  }
}

std::string index_header(std::uint32_t version, std::size_t count) {
  std::string header = "DIRC";
  append_big_endian(header, version, 4);
  append_big_endian(header, count, 4);
  return header;
}

IndexEntries parse_index(std::string_view bytes, std::size_t id_size, const ReadBeside& read_beside) {
  if (bytes.empty()) return {};
  BinaryReader input(bytes, "index");
  const std::string_view signature = input.take(4);
  const std::uint64_t version = input.big_endian(4);
  if (signature != "DIRC" || version < 2 || version > 4) throw input.damaged();
  IndexEntries entries;
  const std::uint64_t count = input.big_endian(4);
  entries.reserve(std::min<std::uint64_t>(count, bytes.size() / 64));
  while (entries.size() < count) {
    entries.push_back(
        read_index_entry(input, version, id_size, entries.empty() ? std::string_view() : entries.back().path));
  }
  while (input.rest().size() > id_size) {
    const std::string_view name = input.take(4);
    BinaryReader extension(input.take(input.big_endian(4)), "index");
    if (name != "link") continue;
    const std::string shared_id = hex_of(extension.take(id_size));
    if (shared_id.find_first_not_of('0') == std::string::npos) continue;
    const std::string shared = read_beside ? read_beside("sharedindex." + shared_id) : "";
    if (shared.empty()) throw input.damaged();
    return joined_index(std::move(entries), parse_index(shared, id_size, nullptr), extension);
  }
  return entries;
}

std::string read_index_file(const fs::path& file) { return read_file(file, 1 << 30).value_or(""); }

ReadBeside files_in(const fs::path& git_dir) {
  return [git_dir](const std::string& name) { return read_index_file(git_dir / name); };
}

IndexEntries read_index(const fs::path& git_dir, std::size_t id_size) {
  return parse_index(read_index_file(git_dir / "index"), id_size, files_in(git_dir));
}

std::string format_index(const IndexEntries& entries, std::size_t id_size, std::int64_t doubtful_from,
                         std::string_view replaced) {
  const bool shares_prefixes = replaced.starts_with(index_header(4, 0).substr(0, 8));
  const std::uint32_t plain_version = std::ranges::any_of(entries, &IndexEntry::is_extended) ? 3 : 2;
  std::string bytes = index_header(shares_prefixes ? 4 : plain_version, entries.size());
  std::string_view previous;
  for (const IndexEntry& entry : entries) {
    std::optional<IndexEntry> doubted;
    if (entry.modified_second() >= doubtful_from) doubted.emplace(entry).status = {};
    append_index_entry(bytes, doubted ? *doubted : entry, id_size,
                       shares_prefixes ? std::optional(previous) : std::nullopt);
    previous = entry.path;
  }
  if (std::ranges::find(entries, sparse_directory_mode, &IndexEntry::mode) != entries.end()) {
    append_big_endian(bytes.append("sdir"), 0, 4);
  }
  return bytes + IdHasher(id_size).add(bytes).finish();
}

std::vector<std::string> differing_paths(const IndexEntries& one, const IndexEntries& other) {
  std::vector<std::string> paths;
  for_each_staged_path<2>({one, other}, [&](const std::string& path, const auto& sides) {
    if (!stage_same(sides[0], sides[1])) paths.push_back(path);
  });
  return paths;
}

std::optional<IndexEntries> with_changes(const IndexEntries& present, const IndexEntries& from,
                                         const IndexEntries& to) {
  IndexEntries result;
  for_each_staged_path<3>({present, from, to}, [&](const std::string&, const auto& sides) {
    const auto& [is, was, wanted] = sides;
    const bool changes = stage_same(is, was) && !stage_same(is, wanted);
    for (IndexEntry entry : changes ? wanted : is) {
      if (changes) entry.status = {};
      result.push_back(std::move(entry));
    }
  });
  if (has_file_as_folder(result)) return std::nullopt;
  return result;
}

}  // namespace banyan
