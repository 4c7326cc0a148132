#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "index/text/literal_finder.h"
#include "index/text/text_pattern.h"

namespace banyan {

/// A file's bytes as `read` shows them: UTF-8 with LF and no BOM, or with its own line ends if `keep_returns`.
/// Empty for a binary file. The result lies in `bytes`, or in `storage` if they had to be converted.
std::string_view searchable_text(std::string_view bytes, std::string& storage, bool keep_returns = false);

/// Finds the lines that a pattern matches. Most lines match nothing, so it looks through the whole text at once: for
/// a literal that the pattern needs, else with the regex. Threads that share one slow each other down.
class LineMatcher {
 public:
  /// Throws if the pattern is malformed.
  explicit LineMatcher(const TextPattern& pattern);
  ~LineMatcher();

  std::string_view searchable(std::string_view bytes, std::string& storage) const {
    return searchable_text(bytes, storage, wants_returns_);
  }

  /// Is given a matching line without its end, and returns whether to go on.
  using Visit = std::function<bool(std::string_view line)>;
  void for_each_match(std::string_view text, const Visit& visit) const;

  /// Of the first match in a matching line, in bytes from 0.
  std::size_t column_in(std::string_view line) const;
  /// A line cut into pieces, of which every second one is a match.
  std::vector<std::string_view> split_at_matches(std::string_view line) const;

 private:
  void match_at_literals(std::string_view text, const Visit& visit) const;
  void match_across_lines(std::string_view text, const Visit& visit) const;

  std::unique_ptr<const re2::RE2> regex_;
  bool wants_returns_;
  bool multiline_;
  std::vector<LiteralFinder> finders_;
};

}  // namespace banyan
