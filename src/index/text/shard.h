#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "index/text/cache_file.h"
#include "index/text/signature.h"

namespace banyan {

/// For each set of alternatives, for each literal, its bits.
using SignatureQuery = std::vector<std::vector<std::vector<std::uint32_t>>>;

/// The signatures of some file contents that were indexed together, one for each block of about 8 KiB of whole
/// lines. It knows contents by their hashes and no paths, so worktrees share it. It never changes.
///
/// Signatures of one size are stored transposed, a row for each bit, so a query reads only its own bits' rows.
/// Posting lists would be exact, but take ten times as long to build and cannot say where in a file to look.
class Shard {
 public:
  struct Block {
    std::uint32_t offset;
    std::uint32_t size;  // 0 if the file must be converted, and so read whole
    std::uint32_t first_line;
    std::uint32_t content;
  };

  struct Content {
    ContentHash hash;
    std::uint32_t first_block;
    std::uint32_t block_count;
  };

  /// Which blocks, and which contents, may hold a match.
  struct Hits {
    std::vector<std::uint8_t> blocks;
    std::vector<std::uint8_t> contents;
  };

  /// Throws if the file is missing or damaged.
  static Shard load(const fs::path& file);
  void save(const fs::path& file) const;

  const std::vector<Content>& contents() const { return contents_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  std::size_t memory() const;

  Hits look_up(const SignatureQuery& query) const;

 private:
  friend class ShardBuilder;

  struct Matrix {
    std::vector<std::uint32_t> blocks;  // one for each column
    std::vector<std::uint8_t> rows;

    std::size_t row_size() const { return (blocks.size() + 7) / 8; }
  };

  std::vector<Content> contents_;
  std::vector<Block> blocks_;
  std::array<Matrix, signature_classes> matrices_;
};

class ShardBuilder {
 public:
  /// Takes a text file's bytes, and returns the content's number.
  std::uint32_t add(const ContentHash& hash, std::string_view bytes);
  Shard finish();

 private:
  void add_block(const Shard::Block& block, const Signature& signature);

  Shard shard_;
  Signer signer_;
  std::array<std::vector<std::uint64_t>, signature_classes> signatures_;
};

}  // namespace banyan
