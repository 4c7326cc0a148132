#pragma once

#include <functional>
#include <stop_token>

#include "index/file_set.h"
#include "index/line_matcher.h"

namespace banyan {

/// The number of matching lines in each file of each group.
using MatchCounts = std::vector<std::vector<std::uint32_t>>;

/// Reads every file, on all cores. Only counts are kept, so memory does not grow with the number of matches; a page
/// reads the few files that it shows again.
MatchCounts count_matches(const FileSet& files, const TextPattern& pattern, Omissions& omissions,
                          const std::stop_token& stop = {});

/// Reads listed files one after another, into one buffer.
class ContentReader {
 public:
  /// Calls `use` with the bytes, unless the file is a link, is binary or has gone. Throws if it is unreadable or too
  /// large.
  void with_content(const FileGroup& group, std::size_t file, const std::function<void(std::string_view)>& use);

 private:
  std::string buffer_;
};

}  // namespace banyan
