#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace banyan {

/// Writes a format's version, then numbers and byte strings. JSON would not hold a name that is not UTF-8.
class Packer {
 public:
  explicit Packer(std::uint64_t version) { number(version); }

  Packer& number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
    return *this;
  }

  Packer& text(std::string_view value) {
    number(value.size()).bytes_ += value;
    return *this;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Reads what a `Packer` wrote. Throws if it is cut short or of a later version.
class Unpacker {
 public:
  Unpacker(std::string_view bytes, std::uint64_t latest) : rest_(bytes), version_(number()) {
    if (version_ == 0 || version_ > latest) throw damaged();
  }

  std::uint64_t version() const { return version_; }

  bool done() const { return rest_.empty(); }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw damaged();
  }

  std::string_view text() { return take(number()); }

  static Error damaged() { return {ErrorKind::failed, "a checkpoint's data is damaged, or from a newer Banyan"}; }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw damaged();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
  std::uint64_t version_;
};

}  // namespace banyan
