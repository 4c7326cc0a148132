#include "index/text/shard.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "index/text/line_matcher.h"

namespace banyan {
namespace {

constexpr std::size_t usual_block_size = 8192;

using BitSquare = std::array<std::uint64_t, 64>;

/// Swaps ever smaller quarters across the diagonal.
void transpose(BitSquare& square) {
  std::uint64_t mask = 0xFFFFFFFF;
#pragma GCC unroll 6
  for (std::size_t width = 32; width > 0; width /= 2) {
    for (std::size_t base = 0; base < 64; base += 2 * width) {
      for (std::size_t row = base; row < base + width; ++row) {
        const std::uint64_t swapped = ((square[row] >> width) ^ square[row + width]) & mask;
        square[row] ^= swapped << width;
        square[row + width] ^= swapped;
      }
    }
    mask ^= mask << (width / 2);
  }
}

std::vector<std::uint8_t> transposed(const std::vector<std::uint64_t>& signatures, std::size_t bits) {
  const std::size_t words = bits / 64;
  const std::size_t count = signatures.size() / words;
  const std::size_t row_size = (count + 7) / 8;
  std::vector<std::uint8_t> rows(bits * row_size);
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t first = 0; first < count; first += 64) {
      const std::size_t columns = std::min<std::size_t>(count - first, 64);
      BitSquare square{};
      for (std::size_t i = 0; i < columns; ++i) square[i] = signatures[((first + i) * words) + word];
      transpose(square);
      std::uint8_t* place = &rows[(word * 64 * row_size) + (first / 8)];
      for (std::size_t bit = 0; bit < 64; ++bit) {
        if (columns == 64) {
          std::memcpy(place + (bit * row_size), &square[bit], 8);
        } else {
          std::memcpy(place + (bit * row_size), &square[bit], (columns + 7) / 8);
        }
      }
    }
  }
  return rows;
}

using Columns = std::vector<std::uint64_t>;

/// Returns whether any column is left.
bool keep_columns_in(Columns& columns, const std::uint8_t* row, std::size_t row_size) {
  std::uint64_t any = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::uint64_t word = 0;
    if ((i + 1) * 8 <= row_size) {
      std::memcpy(&word, row + (i * 8), 8);
    } else {
      std::memcpy(&word, row + (i * 8), row_size % 8);
    }
    any |= columns[i] &= word;
  }
  return any != 0;
}

}  // namespace

Shard Shard::load(const fs::path& file) {
  CacheReader reader(file);
  Shard shard;
  reader.read(shard.contents_);
  reader.read(shard.blocks_);
  for (Matrix& matrix : shard.matrices_) {
    reader.read(matrix.blocks);
    reader.read(matrix.rows);
  }
  return shard;
}

void Shard::save(const fs::path& file) const {
  CacheWriter writer(file);
  writer.write(contents_);
  writer.write(blocks_);
  for (const Matrix& matrix : matrices_) {
    writer.write(matrix.blocks);
    writer.write(matrix.rows);
  }
  writer.commit();
}

std::size_t Shard::memory() const {
  std::size_t bytes = (contents_.size() * sizeof(Content)) + (blocks_.size() * (sizeof(Block) + sizeof(std::uint32_t)));
  for (const Matrix& matrix : matrices_) bytes += matrix.rows.size();
  return bytes;
}

Shard::Hits Shard::look_up(const SignatureQuery& query) const {
  Hits hits{std::vector<std::uint8_t>(blocks_.size()), std::vector<std::uint8_t>(contents_.size())};
  Columns possible;
  Columns with_any;
  Columns with_literal;
  for (std::size_t size_class = 0; size_class < signature_classes; ++size_class) {
    const Matrix& matrix = matrices_[size_class];
    if (matrix.blocks.empty()) continue;
    const std::size_t row_size = matrix.row_size();
    possible.assign((matrix.blocks.size() + 63) / 64, ~std::uint64_t{0});
    possible.back() >>= (possible.size() * 64) - matrix.blocks.size();
    for (const auto& alternatives : query) {
      with_any.assign(possible.size(), 0);
      for (const auto& bits : alternatives) {
        with_literal = possible;
        for (const std::uint32_t bit : bits) {
          if (!keep_columns_in(with_literal, &matrix.rows[bit % signature_bits(size_class) * row_size], row_size))
            break;
        }
        std::ranges::transform(with_any, with_literal, with_any.begin(), std::bit_or());
      }
      possible.swap(with_any);
    }
    for (std::size_t i = 0; i < possible.size(); ++i) {
      for (std::uint64_t word = possible[i]; word != 0; word &= word - 1) {
        const std::uint32_t block = matrix.blocks[(i * 64) + std::countr_zero(word)];
        hits.blocks[block] = hits.contents[blocks_[block].content] = 1;
      }
    }
  }
  return hits;
}

std::uint32_t ShardBuilder::add(const ContentHash& hash, std::string_view bytes) {
  const auto content = static_cast<std::uint32_t>(shard_.contents_.size());
  const auto first_block = static_cast<std::uint32_t>(shard_.blocks_.size());
  std::string converted;
  std::string_view text = searchable_text(bytes, converted);
  const bool in_place = converted.empty();
  if (folds_into_ascii(text)) {
    add_block({0, 0, 1, content}, signer_.saturated());
    text = {};
  }
  for (std::uint32_t line = 1; !text.empty();) {
    const std::size_t end = text.size() < usual_block_size * 5 / 4 ? text.size() : text.find('\n', usual_block_size);
    const std::string_view block = text.substr(0, std::min(end, text.size() - 1) + 1);
    add_block(in_place ? Shard::Block{static_cast<std::uint32_t>(block.data() - bytes.data()),
                                      static_cast<std::uint32_t>(block.size()), line, content}
                       : Shard::Block{0, 0, 1, content},
              signer_.sign(block));
    text.remove_prefix(block.size());
    if (!text.empty()) line += count_newlines(block);
  }
  shard_.contents_.push_back({hash, first_block, static_cast<std::uint32_t>(shard_.blocks_.size()) - first_block});
  return content;
}

void ShardBuilder::add_block(const Shard::Block& block, const Signature& signature) {
  shard_.matrices_[signature.size_class].blocks.push_back(shard_.blocks_.size());
  shard_.blocks_.push_back(block);
  auto& words = signatures_[signature.size_class];
  words.insert(words.end(), signature.words.begin(), signature.words.end());
}

Shard ShardBuilder::finish() {
  for (std::size_t size_class = 0; size_class < signature_classes; ++size_class) {
    shard_.matrices_[size_class].rows = transposed(signatures_[size_class], signature_bits(size_class));
    signatures_[size_class].clear();
  }
  return std::exchange(shard_, {});
}

}  // namespace banyan
