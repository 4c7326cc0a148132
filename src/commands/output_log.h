#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace banyan {

/// Output in bounded memory: its start, which says what ran, and its end, which says how it went.
class OutputLog {
 public:
  static constexpr std::size_t head_limit = 8 << 10;
  static constexpr std::size_t tail_limit = 22 << 10;

  void append(std::string_view bytes);

  /// Valid UTF-8, with a line that states what was left out.
  std::string text() const;

 private:
  std::string head_;
  std::string tail_;
  std::uint64_t total_ = 0;
};

}  // namespace banyan
