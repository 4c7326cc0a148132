#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/text/scan.h"

// Results are numbered with the groups taking turns, one result each, so that no root crowds out another and pages
// of any size fit together. A page then shows its results group by group.
namespace banyan {

/// In bytes. A page ends early rather than grow past it.
inline constexpr std::size_t largest_result_page = 100'000;

struct PageRange {
  std::size_t offset = 0;
  std::size_t limit = 100;
};

struct Share {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Which of each group's results are on a page, given how many each has.
std::vector<Share> shares_of_page(const std::vector<std::size_t>& totals, PageRange range);

/// What ends a page that is not the whole result: the total and the next offset. Else empty.
std::string page_footer(std::size_t offset, std::size_t shown, std::size_t total, std::string_view things);

struct FilePage {
  std::vector<std::string> labels;
  std::size_t total = 0;
};

FilePage page_of_files(const FileSet& files, PageRange range);

struct MatchingFile {
  std::string path;
  std::size_t count = 0;  // of its matching lines

  /// `root:path` or `root:path:count`, with a line end.
  std::string line(bool with_count) const;
};

/// By group.
std::vector<std::vector<MatchingFile>> matching_files(const FileSet& files, const MatchCounts& counts);
std::vector<MatchingFile> page_of_matching_files(const std::vector<std::vector<MatchingFile>>& groups, PageRange range);

struct ShownMatch {
  std::string label;
  std::size_t line = 0;
  std::string text;  // a long line is cut down to the part around the match
  std::vector<std::string> before;
  std::vector<std::string> after;
};

struct MatchPage {
  std::vector<ShownMatch> matches;
  std::size_t total = 0;
  std::size_t file_count = 0;
};

/// Holds fewer matches than the limit where they would make the page too large.
MatchPage page_of_matches(const FileSet& files, const MatchCounts& counts, const LineMatcher& matcher, PageRange range,
                          std::size_t context);

/// `root:path:line:text`, with `root:path-line-text` for context and `--` between runs of it.
std::string format_matches(const std::vector<ShownMatch>& matches, bool with_context);

}  // namespace banyan
