#include "index/text/literal_finder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace banyan {
namespace {

// The compiler's own vectors: SSE2 or NEON, which every processor of its kind has.
using ByteVector = signed char __attribute__((vector_size(16)));
constexpr std::size_t vector_size = sizeof(ByteVector);

ByteVector load_vector(const char* place) {
  ByteVector bytes;
  std::memcpy(&bytes, place, sizeof bytes);
  return bytes;
}

bool any_set(ByteVector lanes) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
  return (halves[0] | halves[1]) != 0;
}

/// Higher for bytes that source code holds less often. 0x7F is the folded underscore.
std::size_t rarity(char folded) {
  constexpr std::string_view commonest_first = " e\x7Ft)0riasncdlo*(,pfmu;1x-gbh2/v.k=>w3y4{}q8z";
  return std::min(commonest_first.find(folded), commonest_first.size());
}

}  // namespace

LiteralFinder::LiteralFinder(std::string literal) : literal_(std::move(literal)) {
  for (char& c : literal_) c |= case_bit;
  std::vector<std::size_t> places(literal_.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t place) { return rarity(literal_[place]); });
  rarest_ = places.at(0);
  second_ = places.at(1);
}

bool LiteralFinder::is_at(const char* place) const {
  return std::equal(literal_.begin(), literal_.end(), place,
                    [](char wanted, char byte) { return wanted == static_cast<char>(byte | case_bit); });
}

std::size_t LiteralFinder::find(std::string_view text, std::size_t from) const {
  if (text.size() < literal_.size()) return std::string_view::npos;
  const std::size_t starts = text.size() - literal_.size() + 1;
  const char* const first = text.data() + rarest_;
  const char* const other = text.data() + second_;
  const auto first_byte = static_cast<signed char>(literal_[rarest_]);
  const auto other_byte = static_cast<signed char>(literal_[second_]);
  const auto pairs_at = [&](std::size_t at) {
    return ((load_vector(first + at) | case_bit) == first_byte) & ((load_vector(other + at) | case_bit) == other_byte);
  };
  for (; from + 2 * vector_size <= starts; from += 2 * vector_size) {
    const std::array pairs{pairs_at(from), pairs_at(from + vector_size)};
    if (!any_set(pairs[0] | pairs[1])) continue;
    std::size_t start = from;
    for (std::uint64_t lanes : std::bit_cast<std::array<std::uint64_t, 4>>(pairs)) {
      for (lanes &= 0x0101010101010101; lanes != 0; lanes &= lanes - 1) {
        const std::size_t at = start + (std::countr_zero(lanes) / 8);
        if (is_at(text.data() + at)) return at;
      }
      start += sizeof lanes;
    }
  }
  for (; from < starts; ++from) {
    if (is_at(text.data() + from)) return from;
  }
  return std::string_view::npos;
}

std::size_t count_newlines(std::string_view text) {
  constexpr std::size_t rounds_before_overflow = 127;
  std::size_t count = 0;
  while (text.size() >= vector_size) {
    ByteVector sums{};
    for (auto rounds = std::min(text.size() / vector_size, rounds_before_overflow); rounds > 0; --rounds) {
      sums -= load_vector(text.begin()) == '\n';
      text.remove_prefix(vector_size);
    }
    for (const std::uint8_t sum : std::bit_cast<std::array<std::uint8_t, vector_size>>(sums)) count += sum;
  }
  return count + std::ranges::count(text, '\n');
}

static_assert(std::endian::native == std::endian::little);

}  // namespace banyan
