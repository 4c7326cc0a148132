#include "git/objects/pack_reader.h"

#include <algorithm>
#include <vector>

#include "git/objects/deflate.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::string_view pack_index_signature{"\377tOc\0\0\0\2", 8};
constexpr std::uint64_t pack_index_ids_start = pack_index_signature.size() + (256 * 4);

std::string bytes_at(const Fd& file, std::uint64_t offset, std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(read_at(file, offset, bytes));
  return bytes;
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

/// Reads as zeros past its end, which also ends any number.
struct PackCursor {
  std::string_view rest;

  std::uint64_t byte() {
    if (rest.empty()) return 0;
    const unsigned char first = rest.front();
    rest.remove_prefix(1);
    return first;
  }

  /// Seven bits a byte, lowest first.
  std::uint64_t size() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto next = byte();
      number |= (next & 0x7f) << shift;
      if (next < 0x80) break;
    }
    return number;
  }

  /// Seven bits a byte, highest first, and each further byte adds one.
  std::uint64_t distance() {
    auto next = byte();
    std::uint64_t number = next & 0x7f;
    while (next >= 0x80) {
      next = byte();
      number = (number + 1) << 7 | (next & 0x7f);
    }
    return number;
  }

  /// Lowest byte first, of which only those that `present` has a bit for are stored.
  std::uint64_t sparse(std::uint64_t present) {
    std::uint64_t number = 0;
    for (int shift = 0; present != 0; shift += 8, present >>= 1) {
      if ((present & 1) != 0) number |= byte() << shift;
    }
    return number;
  }
};

struct PackEntry {
  GitObject object;                   // only the bytes count for a delta
  std::optional<std::uint64_t> base;  // of a delta
};

std::optional<PackEntry> read_pack_entry(const Fd& pack, std::uint64_t offset, const PackIndex* index) {
  constexpr unsigned delta_by_offset = 6;
  constexpr unsigned delta_by_id = 7;
  constexpr std::size_t zlib_header_size = 2;

  std::string stored = bytes_at(pack, offset, 4096);
  PackCursor cursor{stored};
  const auto first = cursor.byte();
  const auto type = first >> 4 & 7;
  const std::uint64_t size = (first & 15) | (first >= 0x80 ? cursor.size() << 4 : 0);
  if (size > largest_packed_content) return std::nullopt;
  PackEntry entry;
  if (type == delta_by_offset) {
    const std::uint64_t distance = cursor.distance();
    if (distance == 0 || distance > offset) return std::nullopt;
    entry.base = offset - distance;
  } else if (type == delta_by_id && index != nullptr && cursor.rest.size() > index->id_size()) {
    entry.base = index->find(cursor.rest.substr(0, index->id_size()));
    if (!entry.base) return std::nullopt;
    cursor.rest.remove_prefix(index->id_size());
  } else if (type >= static_cast<unsigned>(ObjectType::commit) && type <= static_cast<unsigned>(ObjectType::tag)) {
    entry.object.type = static_cast<ObjectType>(type);
  } else {
    return std::nullopt;
  }

  // An entry does not say where it ends: try what suits text, then what suits anything.
  const std::size_t start = stored.size() - cursor.rest.size() + zlib_header_size;
  for (const std::size_t length :
       {start + std::min((size / 2) + 512, (size / 4) + 8192), start + size + (size / 8) + 512}) {
    if (length > stored.size()) stored = bytes_at(pack, offset, length);
    if (stored.size() < start) return std::nullopt;
    if (auto data = inflated(std::string_view(stored).substr(start), size)) {
      entry.object.bytes = std::move(*data);
      return entry;
    }
  }
  return std::nullopt;
}

std::optional<std::string> apply_pack_delta(std::string_view base, std::string_view delta) {
  PackCursor cursor{delta};
  if (cursor.size() != base.size()) return std::nullopt;
  const std::uint64_t size = cursor.size();
  if (size > largest_packed_content) return std::nullopt;
  std::string result;
  result.reserve(size);
  while (!cursor.rest.empty() && result.size() <= size) {
    const auto instruction = cursor.byte();
    if (instruction < 0x80) {
      if (instruction == 0 || instruction > cursor.rest.size()) return std::nullopt;
      result += cursor.rest.substr(0, instruction);
      cursor.rest.remove_prefix(instruction);
      continue;
    }
    const std::uint64_t from = cursor.sparse(instruction & 15);
    const std::uint64_t stated = cursor.sparse(instruction >> 4 & 7);
    const std::uint64_t length = stated == 0 ? 0x10000 : stated;
    if (from + length > base.size()) return std::nullopt;
    result += base.substr(from, length);
  }
  if (result.size() != size) return std::nullopt;
  return result;
}

}  // namespace

PackIndex::PackIndex(Fd file, std::size_t id_size) : file_(std::move(file)), id_size_(id_size) {
  const std::string header = bytes_at(file_, 0, pack_index_ids_start);
  if (header.size() != pack_index_ids_start || !header.starts_with(pack_index_signature)) return;
  for (std::size_t i = 0; i < ends_.size(); ++i) {
    ends_[i] = big_endian(std::string_view(header).substr(pack_index_signature.size() + (4 * i), 4));
  }
}

std::optional<std::uint64_t> PackIndex::find(std::string_view id) const {
  constexpr std::uint64_t ids_per_read = 200;
  const unsigned char first = id.at(0);
  std::uint64_t low = first == 0 ? 0 : ends_[first - 1];
  std::uint64_t high = ends_[first];
  if (low >= high) return std::nullopt;
  while (high - low > ids_per_read) {
    const std::uint64_t middle = (low + high) / 2;
    (id < bytes_at(file_, pack_index_ids_start + (middle * id_size_), id_size_) ? high : low) = middle;
  }
  const std::string ids = bytes_at(file_, pack_index_ids_start + (low * id_size_), (high - low) * id_size_);
  for (std::size_t at = ids.find(id); at != std::string::npos; at = ids.find(id, at + 1)) {
    if (at % id_size_ == 0) return offset_of(low + (at / id_size_));
  }
  return std::nullopt;
}

std::optional<std::uint64_t> PackIndex::offset_of(std::uint64_t rank) const {
  constexpr std::uint64_t is_large = 1U << 31;
  const std::uint64_t count = ends_.back();
  const std::uint64_t offsets_start = pack_index_ids_start + (count * (id_size_ + 4));
  std::uint64_t offset = big_endian(bytes_at(file_, offsets_start + (4 * rank), 4));
  if (offset >= is_large)
    offset = big_endian(bytes_at(file_, offsets_start + (4 * count) + (8 * (offset - is_large)), 8));
  return offset >> 62 == 0 ? std::optional(offset) : std::nullopt;
}

std::optional<GitObject> unpack_object(const Fd& pack, std::uint64_t offset, const PackIndex* index) {
  constexpr std::size_t longest_chain = 256;
  constexpr std::size_t most_work = 4 * largest_packed_content;
  std::size_t work = 0;
  std::vector<std::string> deltas;
  auto entry = read_pack_entry(pack, offset, index);
  for (; entry && entry->base; entry = read_pack_entry(pack, *entry->base, index)) {
    work += entry->object.bytes.size();
    if (work > most_work || deltas.size() == longest_chain) return std::nullopt;
    deltas.push_back(std::move(entry->object.bytes));
  }
  if (!entry) return std::nullopt;
  std::optional<std::string> content = std::move(entry->object.bytes);
  for (; content && !deltas.empty(); deltas.pop_back()) {
    work += content->size();
    if (work > most_work) return std::nullopt;
    content = apply_pack_delta(*content, deltas.back());
  }
  return content ? std::optional(GitObject{entry->object.type, std::move(*content)}) : std::nullopt;
}

std::optional<std::string> unpack_blob(const Fd& pack, std::uint64_t offset) {
  auto object = unpack_object(pack, offset, nullptr);
  return object && object->type == ObjectType::blob ? std::optional(std::move(object->bytes)) : std::nullopt;
}

}  // namespace banyan
