#include "index/text/signature.h"

#include <algorithm>
#include <cstring>

#include "index/text/literal_finder.h"

namespace banyan {
namespace {

constexpr std::size_t full_log = smallest_signature_log + signature_classes - 1;
constexpr std::size_t plane_size = (std::size_t{1} << full_log) / 8;
constexpr double densest_signature = 0.4;

std::uint32_t folded_run(const char* place, std::size_t size) {
  std::uint32_t run = 0;
  std::memcpy(&run, place, size);
  return run | (case_bit * 0x01010101U);
}

/// Like `folded_run`, but capitals stay. It adds in lanes, so that a byte's top bit says whether it is in their range.
std::uint32_t cased_run(const char* place) {
  constexpr std::uint32_t lanes = 0x01010101;
  std::uint32_t run = 0;
  std::memcpy(&run, place, sizeof run);
  const std::uint32_t low = run & (0x7F * lanes);
  const std::uint32_t capitals = (low + ((0x80 - 'A') * lanes)) & ~(low + ((0x7F - 'Z') * lanes)) & ~run;
  return run | (~(capitals >> 2) & (case_bit * lanes));
}

std::uint32_t mark_of_four(std::uint32_t run) { return (run * 0x9E3779B1U) >> (32 - full_log); }
/// The factor's zero byte shifts the run's fourth byte out.
std::uint32_t mark_of_three(std::uint32_t run) { return (run * 0x85EBCB00U) >> (32 - full_log); }

/// Marks are bytes, since storing one is quicker than setting a bit. Eight planes of them are merged into bits.
std::uint32_t bit_of_mark(std::uint32_t mark) { return (mark % plane_size * 8) + (mark / plane_size); }

/// By adding in lanes: without a processor-specific build, `std::popcount` is a library call.
std::size_t ones_in(std::uint64_t word) {
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  return (((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56;
}

}  // namespace

std::vector<std::uint32_t> literal_bits(std::string_view literal, std::string_view of_either_case) {
  std::vector<std::uint32_t> bits;
  for (std::size_t i = 0; i + 4 <= literal.size(); ++i) {
    const std::uint32_t folded = folded_run(&literal[i], 4);
    const std::uint32_t cased = cased_run(&literal[i]);
    if (cased != folded && literal.substr(i, 4).find_first_of(of_either_case) == std::string_view::npos)
      bits.push_back(bit_of_mark(mark_of_four(cased)));
    bits.push_back(bit_of_mark(mark_of_four(folded)));
  }
  for (std::size_t i = 0; i + 3 <= literal.size(); ++i)
    bits.push_back(bit_of_mark(mark_of_three(folded_run(&literal[i], 3))));
  return bits;
}

Signature Signer::sign(std::string_view text) {
  std::uint8_t* const marks = marks_.data();
  std::memset(marks, 0, marks_.size());
#pragma GCC unroll 4
  for (std::size_t i = 4; i <= text.size(); ++i) {
    const std::uint32_t run = folded_run(text.data() + i - 4, 4);
    marks[mark_of_four(run)] = 1;
    marks[mark_of_three(run)] = 1;
    marks[mark_of_four(cased_run(text.data() + i - 4))] = 1;
  }
  if (text.size() >= 3) marks[mark_of_three(folded_run(text.data() + text.size() - 3, 3))] = 1;

  std::uint64_t* const words = words_.data();
  for (std::size_t i = 0; i < plane_size / 8; ++i) {
    std::uint64_t word = 0;
#pragma GCC unroll 8
    for (std::size_t plane = 0; plane < 8; ++plane) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, marks + (plane * plane_size) + (i * 8), sizeof eight);
      word |= eight << plane;
    }
    words[i] = word;
  }

  std::size_t size_class = signature_classes - 1;
  for (; size_class > 0; --size_class) {
    const std::size_t half = signature_bits(size_class - 1) / 64;
    std::size_t ones = 0;
    for (std::size_t i = 0; i < half; ++i) ones += ones_in(words[i] | words[half + i]);
    if (static_cast<double>(ones) > densest_signature * static_cast<double>(half * 64)) break;
    for (std::size_t i = 0; i < half; ++i) words[i] |= words[half + i];
  }
  return {size_class, {words, signature_bits(size_class) / 64}};
}

Signature Signer::saturated() {
  std::ranges::fill(words_, ~std::uint64_t{0});
  return {0, {words_.data(), signature_bits(0) / 64}};
}

}  // namespace banyan
