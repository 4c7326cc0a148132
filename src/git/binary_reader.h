#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace banyan {

/// Reads one of git's binary files, which may hold anything. Throws where it is cut short.
class BinaryReader {
 public:
  /// `what` names the format, for that error.
  BinaryReader(std::string_view bytes, std::string_view what) : rest_(bytes), what_(what) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw damaged();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t big_endian(std::size_t size) {
    std::uint64_t value = 0;
    for (const unsigned char byte : take(size)) value = (value << 8U) | byte;
    return value;
  }

  /// Git's variable-length number, in which no value has two spellings.
  std::uint64_t varint() {
    std::uint64_t byte = big_endian(1);
    std::uint64_t value = byte & 0x7FU;
    while (byte >= 0x80) {
      byte = big_endian(1);
      value = ((value + 1) << 7U) | (byte & 0x7FU);
    }
    return value;
  }

  Error damaged() const { return {ErrorKind::failed, fmt::format("git's {} is damaged", what_)}; }

 private:
  std::string_view rest_;
  std::string_view what_;
};

inline std::string hex_of(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const unsigned char byte : bytes) {
    hex += digits[byte >> 4U];
    hex += digits[byte & 0xFU];
  }
  return hex;
}

}  // namespace banyan
