#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// A signature has a bit set for each run of three and of four bytes in a text, case aside. Runs of four tell more;
// those of three let a short literal be looked up. A run of four with a capital has a second bit for that spelling, so
// that a search for a constant passes over the same word in lower case. A text can hold a literal only if it has all
// the literal's bits.
//
// Each is made at full size and then folded in half for as long as it stays sparse, so its size follows the
// variety of its text. A bit's place in a folded one is its place in the full one, modulo the size.
namespace banyan {

/// Sizes are 2 to the power of `smallest_signature_log` + size class, in bits.
inline constexpr std::size_t smallest_signature_log = 9;
inline constexpr std::size_t signature_classes = 7;

constexpr std::size_t signature_bits(std::size_t size_class) {
  return std::size_t{1} << (smallest_signature_log + size_class);
}

/// The places of the literal's bits in a full-size signature. None for fewer than three bytes.
/// The text spells its letters as it does, but for those `of_either_case`.
std::vector<std::uint32_t> literal_bits(std::string_view literal, std::string_view of_either_case);

struct Signature {
  std::size_t size_class;
  std::span<const std::uint64_t> words;
};

class Signer {
 public:
  /// Valid until the next call.
  Signature sign(std::string_view text);

  /// One that any literal passes.
  Signature saturated();

 private:
  std::vector<std::uint8_t> marks_ = std::vector<std::uint8_t>(signature_bits(signature_classes - 1));
  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(marks_.size() / 64);
};

}  // namespace banyan
