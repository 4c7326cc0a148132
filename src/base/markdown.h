#pragma once

#include <string>
#include <string_view>

namespace banyan {

/// Follows Markdown's fenced code from line to line.
class CodeFence {
 public:
  /// They differ on a line with more backticks after its fence, which opens a block only for OpenSpec.
  enum class Dialect { common, openspec };

  explicit CodeFence(Dialect dialect = Dialect::common) : dialect_(dialect) {}

  bool is_open() const { return !opener_.empty(); }

  /// Whether the line is code or one of its fences.
  bool take(std::string_view line);

 private:
  Dialect dialect_;
  std::string opener_;
};

/// A run of backticks that nothing in the text can close.
std::string fence_for(std::string_view text);

}  // namespace banyan
