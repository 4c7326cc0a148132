#pragma once

#include <array>
#include <optional>
#include <string>

#include "contents/object_id.h"

// Git's packs, as gitformat-pack(5) describes them. The files may hold anything and may shrink at any time, so they
// are read with bounded effort and never mapped.
namespace banyan {

/// A larger content is copied, since a pack's entry is unpacked in memory.
inline constexpr std::size_t largest_packed_content = 64 << 20;

/// An `.idx` file of version 2. In any other file, one of a SHA-256 repository too, nothing useful is found.
class PackIndex {
 public:
  explicit PackIndex(Fd file);

  /// Where the index claims that the entry starts.
  std::optional<std::uint64_t> find(const ObjectId& id) const;

 private:
  std::optional<std::uint64_t> offset_of(std::uint64_t rank) const;

  Fd file_;
  std::array<std::uint32_t, 256> ends_{};  // for each first byte, how many ids start with it or a lower one
};

/// The blob whose entry starts there. Nothing if there is none, or if it is a delta on a base that is named by its id,
/// which could not be found again without the index.
std::optional<std::string> unpack_blob(const Fd& pack, std::uint64_t offset);

}  // namespace banyan
