#include "index/text/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "base/mapped.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t longest_shown_line = 400;

/// How many results each group has among the first `count` of all.
std::vector<std::size_t> dealt(const std::vector<std::size_t>& totals, std::size_t count) {
  std::vector<std::size_t> given(totals.size());
  while (count > 0) {
    std::size_t unfinished = 0;
    for (std::size_t i = 0; i < totals.size(); ++i) unfinished += given[i] < totals[i] ? 1 : 0;
    if (unfinished == 0) break;
    const std::size_t rounds = std::max<std::size_t>(count / unfinished, 1);
    for (std::size_t i = 0; i < totals.size(); ++i) {
      const std::size_t more = std::min({rounds, totals[i] - given[i], count});
      given[i] += more;
      count -= more;
    }
  }
  return given;
}

/// Joins the groups' results, after dropping the last of them in turn order until the page is small enough.
template <class Item, class Size>
std::vector<Item> fit_page(std::vector<std::vector<Item>> groups, const std::vector<Share>& shares, Size size_of) {
  std::size_t bytes = 0;
  std::size_t count = 0;
  for (const auto& group : groups) {
    count += group.size();
    for (const Item& item : group) bytes += size_of(item);
  }
  for (; bytes > largest_result_page && count > 1; --count) {
    const auto turn = [&](std::size_t i) { return groups[i].empty() ? 0 : shares[i].first + groups[i].size(); };
    std::size_t last = 0;
    for (std::size_t i = 1; i < groups.size(); ++i) last = turn(i) >= turn(last) ? i : last;
    bytes -= size_of(groups[last].back());
    groups[last].pop_back();
  }
  std::vector<Item> page;
  for (auto& group : groups) std::ranges::move(group, std::back_inserter(page));
  return page;
}

std::string clip_line(std::string_view line, std::size_t column = 0) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.size() <= longest_shown_line) return std::string(line);
  const std::size_t skipped = utf8_prefix(line, column - std::min(column, longest_shown_line / 4)).size();
  const std::string_view shown = utf8_prefix(line.substr(skipped), longest_shown_line);
  return fmt::format("{}{}{} [cut: bytes {}-{} of {}]", skipped > 0 ? "…" : "", shown,
                     skipped + shown.size() < line.size() ? "…" : "", skipped + 1, skipped + shown.size(), line.size());
}

void add_context(ShownMatch& match, std::string_view text, std::string_view line, std::size_t context) {
  const std::size_t start = line.data() - text.data();
  for (std::string_view above = text.substr(0, start); !above.empty() && match.before.size() < context;) {
    above.remove_suffix(1);
    const std::size_t first = above.rfind('\n') + 1;
    match.before.insert(match.before.begin(), clip_line(above.substr(first)));
    above = above.substr(0, first);
  }
  for (std::string_view below = text.substr(start + line.size()); below.size() > 1 && match.after.size() < context;) {
    below.remove_prefix(1);
    const std::string_view next = below.substr(0, below.find('\n'));
    match.after.push_back(clip_line(next));
    below.remove_prefix(next.size());
  }
}

void collect_matches(std::vector<ShownMatch>& shown, std::string_view text, const LineMatcher& matcher,
                     const std::string& label, Share share, std::size_t context) {
  std::size_t number = 1;
  std::size_t numbered = 0;
  std::size_t seen = 0;
  matcher.for_each_match(text, [&](std::string_view line) {
    if (seen++ < share.first) return true;
    const std::size_t start = line.data() - text.data();
    number += count_newlines(text.substr(numbered, start - numbered));
    numbered = start;
    add_context(shown.emplace_back(ShownMatch{label, number, clip_line(line, matcher.column_in(line))}), text, line,
                context);
    return seen < share.first + share.count;
  });
}

std::size_t shown_size(const ShownMatch& match) {
  const std::size_t prefix = match.label.size() + 8;
  std::size_t size = prefix + match.text.size();
  for (const auto& line : match.before) size += prefix + line.size();
  for (const auto& line : match.after) size += prefix + line.size();
  return size;
}

}  // namespace

std::vector<Share> shares_of_page(const std::vector<std::size_t>& totals, PageRange range) {
  const auto before = dealt(totals, range.offset);
  const auto after = dealt(totals, range.offset + range.limit);
  std::vector<Share> shares(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) shares[i] = {before[i], after[i] - before[i]};
  return shares;
}

std::string page_footer(std::size_t offset, std::size_t shown, std::size_t total, std::string_view things) {
  if (shown == total) return {};
  if (offset >= total) return fmt::format("[Offset {} is past the end of {} {}.]\n", offset, total, things);
  const std::size_t end = offset + shown;
  return fmt::format("[Showing {}-{} of {} {}.{}]\n", offset + 1, end, total, things,
                     end < total ? fmt::format(" Continue with offset {}.", end) : "");
}

FilePage page_of_files(const FileSet& files, PageRange range) {
  std::vector<std::size_t> totals;
  for (const FileGroup& group : files) totals.push_back(group.files.size());
  const auto shares = shares_of_page(totals, range);
  std::vector<std::vector<std::string>> labels(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (std::size_t n = 0; n < shares[i].count; ++n) labels[i].push_back(files[i].label(shares[i].first + n));
  }
  return {fit_page(std::move(labels), shares, [](const std::string& label) { return label.size() + 1; }),
          std::accumulate(totals.begin(), totals.end(), std::size_t{0})};
}

std::string MatchingFile::line(bool with_count) const {
  return with_count ? fmt::format("{}:{}\n", path, count) : path + '\n';
}

std::vector<std::vector<MatchingFile>> matching_files(const FileSet& files, const MatchCounts& counts) {
  std::vector<std::vector<MatchingFile>> groups(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (std::size_t file = 0; file < counts[i].size(); ++file) {
      if (counts[i][file] > 0) groups[i].push_back({files[i].label(file), counts[i][file]});
    }
  }
  return groups;
}

std::vector<MatchingFile> page_of_matching_files(const std::vector<std::vector<MatchingFile>>& groups,
                                                 PageRange range) {
  const auto shares = shares_of_page(mapped(groups, [](const auto& group) { return group.size(); }), range);
  std::vector<std::vector<MatchingFile>> shown(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    std::ranges::copy(std::span(groups[i]).subspan(shares[i].first, shares[i].count), std::back_inserter(shown[i]));
  }
  return fit_page(std::move(shown), shares, [](const MatchingFile& file) { return file.path.size() + 8; });
}

MatchPage page_of_matches(const FileSet& files, const MatchCounts& counts, const LineMatcher& matcher, PageRange range,
                          std::size_t context) {
  MatchPage page;
  std::vector<std::size_t> totals;
  for (const auto& group : counts) {
    page.total += totals.emplace_back(std::accumulate(group.begin(), group.end(), std::size_t{0}));
    page.file_count += group.size() - std::ranges::count(group, 0);
  }
  const auto shares = shares_of_page(totals, range);
  std::vector<std::vector<ShownMatch>> shown(files.size());
  ContentReader reader;
  std::string storage;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Share left = shares[i];
    for (std::size_t file = 0; left.count > 0; ++file) {
      const std::size_t skipped = std::min<std::size_t>(left.first, counts[i][file]);
      const Share here{skipped, std::min(left.count, counts[i][file] - skipped)};
      left = {left.first - skipped, left.count - here.count};
      if (here.count == 0) continue;
      reader.with_content(files[i], file, [&](std::string_view bytes) {
        collect_matches(shown[i], matcher.searchable(bytes, storage), matcher, files[i].label(file), here, context);
      });
    }
  }
  page.matches = fit_page(std::move(shown), shares, shown_size);
  return page;
}

std::string format_matches(const std::vector<ShownMatch>& matches, bool with_context) {
  std::string text;
  std::size_t printed = 0;  // the last line shown of the current file
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const ShownMatch& match = matches[i];
    const auto print = [&](std::size_t line, char mark, const std::string& content) {
      if (line <= printed) return;
      text += fmt::format("{0}{1}{2}{1}{3}\n", match.label, mark, line, content);
      printed = line;
    };
    const bool same_file = i > 0 && matches[i - 1].label == match.label;
    if (!same_file) printed = 0;
    std::size_t line = match.line - match.before.size();
    if (with_context && i > 0 && (!same_file || line > printed + 1)) text += "--\n";
    for (const auto& content : match.before) print(line++, '-', content);
    print(line++, ':', match.text);
    const bool followed = i + 1 < matches.size() && matches[i + 1].label == match.label;
    for (const auto& content : match.after) {
      if (followed && line == matches[i + 1].line) break;
      print(line++, '-', content);
    }
  }
  return text;
}

}  // namespace banyan
