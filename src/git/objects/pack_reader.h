#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "os/fd.h"

// Git's packs, as gitformat-pack(5) describes them. The files may hold anything and may shrink at any time, so they
// are read with bounded effort and never mapped.
namespace banyan {

/// A larger content is copied, since a pack's entry is unpacked in memory.
inline constexpr std::size_t largest_packed_content = 64 << 20;

/// Numbered as in a pack.
enum class ObjectType : std::uint8_t { commit = 1, tree, blob, tag };

struct GitObject {
  ObjectType type = ObjectType::blob;
  std::string bytes;
};

/// An `.idx` file of version 2. In any other file, or with another size of ids, nothing useful is found.
class PackIndex {
 public:
  explicit PackIndex(Fd file, std::size_t id_size = 20);

  /// Where the index claims that the entry starts. The id is given as bytes.
  std::optional<std::uint64_t> find(std::string_view id) const;
  std::size_t id_size() const { return id_size_; }

 private:
  std::optional<std::uint64_t> offset_of(std::uint64_t rank) const;

  Fd file_;
  std::size_t id_size_;
  std::array<std::uint32_t, 256> ends_{};  // for each first byte, how many ids start with it or a lower one
};

/// The object whose entry starts there, if any. A delta on a base that is named by its id needs the index.
std::optional<GitObject> unpack_object(const Fd& pack, std::uint64_t offset, const PackIndex* index);

/// The same for a blob that can be found again without the index.
std::optional<std::string> unpack_blob(const Fd& pack, std::uint64_t offset);

}  // namespace banyan
