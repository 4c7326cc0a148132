#pragma once

#include "contents/object_id.h"
#include "git/objects/id_hasher.h"

namespace banyan {

/// Works out the id of a content that arrives in pieces.
class ObjectHasher {
 public:
  explicit ObjectHasher(std::uint64_t size);

  void add(std::string_view bytes) { hasher_.add(bytes); }
  ObjectId finish();

 private:
  IdHasher hasher_{SHA_DIGEST_LENGTH};
};

/// Contents are read, compressed and stored in pieces of this size, so that none need fit in memory.
inline constexpr std::size_t piece_size = 1 << 20;

inline std::uint64_t piece_count(std::uint64_t size) { return (size + piece_size - 1) / piece_size; }

/// Passes on the first `size` bytes of a file, piece by piece. False if it is shorter.
bool read_pieces(const Fd& file, std::uint64_t size, const std::function<void(std::string_view)>& sink);

}  // namespace banyan
