#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace banyan {

struct TextPattern {
  std::string text;  // RE2 syntax
  bool ignore_case = false;
  bool fixed = false;
};

/// A matching line, within the text that was searched.
struct LineMatch {
  std::string_view line;  // without its end
  std::size_t column;     // of the first match, in bytes from 0
};

/// Finds the lines of one file that a pattern matches. It searches the whole text at once, since most lines match
/// nothing. Threads that share one slow each other down, so give each its own.
class LineMatcher {
 public:
  /// Throws if the pattern is malformed.
  explicit LineMatcher(const TextPattern& pattern);
  ~LineMatcher();

  /// A file's bytes as `read` shows them: UTF-8 with LF and no BOM. Empty for a binary file.
  /// The result lies in `bytes`, or in `storage` if they had to be converted.
  std::string_view searchable(std::string_view bytes, std::string& storage) const;

  /// Calls `visit` for each matching line of searchable text, in order, until it returns false.
  void for_each_match(std::string_view text, const std::function<bool(const LineMatch&)>& visit) const;

 private:
  std::unique_ptr<const re2::RE2> regex_;
  bool wants_returns_;  // the pattern names CR, so it is to see the line ends
};

}  // namespace banyan
