#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "os/fd.h"

namespace banyan {

/// Names a content: the id that git gives a blob of exactly these bytes in a SHA-1 repository.
struct ObjectId {
  std::array<unsigned char, 20> bytes{};

  static ObjectId of(std::string_view content);
  /// Of the first `size` bytes. Nothing if the file is shorter.
  static std::optional<ObjectId> of_file(const Fd& file, std::uint64_t size);

  /// Nothing unless the text is one id.
  static std::optional<ObjectId> from_hex(std::string_view text);
  static std::optional<ObjectId> from_raw(std::string_view text);

  std::string hex() const;
  std::string_view raw() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

  auto operator<=>(const ObjectId&) const = default;
};

}  // namespace banyan

template <>
struct std::hash<banyan::ObjectId> {
  std::size_t operator()(const banyan::ObjectId& id) const noexcept {
    std::size_t start = 0;
    std::memcpy(&start, id.bytes.data(), sizeof start);
    return start;
  }
};

namespace banyan {

using ObjectSet = std::unordered_set<ObjectId>;

}  // namespace banyan
