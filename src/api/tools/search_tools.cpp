// The tools that find files and text.
#include <fmt/format.h>

#include "api/tools/paging.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "files/read.h"
#include "index/encoding_rules.h"
#include "index/text/search.h"

namespace banyan {

BOOST_DESCRIBE_ENUM(FileType, file, directory, link, special);

namespace {

constexpr std::int64_t most_results_per_page = 2000;
constexpr std::int64_t most_context_lines = 50;

struct SearchPaging {
  BANYAN_OPTION(std::optional<std::int64_t>, limit, "", .minimum = 1);
  BANYAN_OPTION(std::int64_t, offset, "Results to skip");

  PageRange range(std::int64_t usual_limit) const {
    return page_range(offset, limit.value_or(usual_limit), most_results_per_page);
  }
};
BOOST_DESCRIBE_STRUCT(SearchPaging, (), (limit, offset));

/// A page's place in the whole result, and what was left out.
struct ResultPage {
  std::size_t total;
  Strings skipped;
  std::optional<std::size_t> next_offset;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ResultPage, (), (total, skipped, next_offset));

ResultPage result_page(Request& request, std::string text, std::string_view things, std::size_t offset,
                       std::size_t shown, std::size_t total, const Omissions& omissions) {
  text += total == 0 ? fmt::format("No {}.\n", things) : page_footer(offset, shown, total, things);
  for (const auto& omission : omissions.summary()) request.notice(omission);
  return {total, omissions.summary(), next_page_offset(offset + shown, total), std::move(text)};
}

struct ListDirArguments {
  BANYAN_OPTION(std::string, path, "Default: the active project");
  SearchPaging page;
};
BOOST_DESCRIBE_STRUCT(ListDirArguments, (), (path, page));

struct ListedEntry {
  std::string name;
  std::string path;
  FileType type;
  Omittable<std::uint64_t> size;
  Omittable<std::string> target;
};
BOOST_DESCRIBE_STRUCT(ListedEntry, (), (name, path, type, size, target));

struct EntryPage : ResultPage {
  std::vector<ListedEntry> entries;
};
BOOST_DESCRIBE_STRUCT(EntryPage, (ResultPage), (entries));

EntryPage list_dir_tool(Request& request, const ListDirArguments& given) {
  const Location location = locate_for(request, given.path, Intent::read);
  const Fd directory = location.open_directory();
  auto entries = list_entries(directory);
  if (const Boundary& boundary = request.boundary(); boundary.hidden()) {
    std::erase_if(entries, [&](const DirectoryEntry& entry) { return boundary.hides(location.path() / entry.name); });
  }
  const Share share = shares_of_page({entries.size()}, given.page.range(500)).front();

  std::string text;
  std::vector<ListedEntry> listed;
  for (const DirectoryEntry& entry : std::span(entries).subspan(share.first, share.count)) {
    if (text.size() > largest_result_page) break;
    ListedEntry item{entry.name, request.scope().label(location.path() / entry.name), entry.type};
    text += item.path;
    if (entry.type == FileType::directory) text += '/';
    if (entry.type == FileType::special) text += " (not a regular file)";
    if (entry.type == FileType::file) item.size = try_status(directory, entry.name).value_or(FileStatus{}).size;
    if (entry.type == FileType::link) {
      item.target = try_read_link(directory, entry.name).value_or("");
      text += " -> " + *item.target;
    }
    text += '\n';
    listed.push_back(std::move(item));
  }
  return {result_page(request, text, "entries", given.page.offset, listed.size(), entries.size(), {}), listed};
}

struct PatternArguments {
  BANYAN_REQUIRED(std::string, pattern, "");
  BANYAN_OPTION(std::string, path, "Default: all roots");
};
BOOST_DESCRIBE_STRUCT(PatternArguments, (), (pattern, path));

struct GlobToolArguments : PatternArguments {
  SearchPaging page;
};
BOOST_DESCRIBE_STRUCT(GlobToolArguments, (PatternArguments), (page));

struct GlobPage : ResultPage {
  Strings files;
};
BOOST_DESCRIBE_STRUCT(GlobPage, (ResultPage), (files));

GlobPage glob_tool(Request& request, const GlobToolArguments& given) {
  Omissions omissions;
  const FileSet files = globbed_files(request, given.path, given.pattern, omissions);
  const auto [labels, total] = page_of_files(files, given.page.range(200));
  std::string text;
  for (const auto& label : labels) text.append(label) += '\n';
  return {result_page(request, text, "files", given.page.offset, labels.size(), total, omissions), labels};
}

struct GrepToolArguments : PatternArguments {
  BANYAN_OPTION(std::string, glob, "Only these files; !glob excludes");
  BANYAN_OPTION(bool, ignore_case, "");
  BANYAN_OPTION(bool, fixed, "The pattern is literal");
  BANYAN_OPTION(bool, multiline, "A match may span lines: \\n, \\s or (?s:.)");
  BANYAN_OPTION(bool, files_only, "");
  BANYAN_OPTION(bool, count, "Matching lines per file");
  BANYAN_OPTION(std::int64_t, context, "Lines around each match");
  SearchPaging page;
};
BOOST_DESCRIBE_STRUCT(GrepToolArguments, (PatternArguments),
                      (glob, ignore_case, fixed, multiline, files_only, count, context, page));

struct MatchingLine {
  std::string path;
  std::size_t line;
  std::string text;
  Omittable<Strings> before;
  Omittable<Strings> after;
  Omittable<Strings> pieces;  // of `text`, for the page; every second one matches
};
BOOST_DESCRIBE_STRUCT(MatchingLine, (), (path, line, text, before, after, pieces));

struct GrepPage : ResultPage {
  std::vector<MatchingLine> matches;
  std::size_t file_count;
  Omittable<std::vector<MatchingFile>> files;  // in place of the matches; `total` then counts these
};
BOOST_DESCRIBE_STRUCT(GrepPage, (ResultPage), (matches, file_count, files));

GrepPage grep_file_page(Request& request, const GrepToolArguments& given,
                        const std::vector<std::vector<MatchingFile>>& groups, const MatchPage& whole,
                        const Omissions& omissions) {
  const auto files = page_of_matching_files(groups, given.page.range(200));
  std::string text;
  for (const MatchingFile& file : files) text += file.line(given.count);
  if (given.count && whole.file_count > 1) text += fmt::format("[{} in all.]\n", counted(whole.total, "line"));
  return {result_page(request, text, "matching files", given.page.offset, files.size(), whole.file_count, omissions),
          std::vector<MatchingLine>(), whole.file_count, files};
}

GrepPage grep_tool(Request& request, const GrepToolArguments& given) {
  const TextPattern pattern = checked_pattern({given.pattern, given.ignore_case, given.fixed, given.multiline});
  const LineMatcher matcher(pattern);
  const std::int64_t context = std::min(given.context, most_context_lines);
  if (context < given.context) request.notice(fmt::format("Context is limited to {} lines.", context));

  Omissions omissions;
  const FileQuery query = requested_files(request, given.path, given.glob);
  const Boundary boundary = boundary_to_search(request);
  FileTables& tables = request.services().tables;
  const FileSet files =
      search_files(tables, request.services().text_index, boundary, query, pattern, omissions, request.stop());
  const MatchCounts counts = count_matches(files, pattern, omissions, request.stop());
  const bool by_file = given.files_only || given.count;
  const MatchPage page =
      page_of_matches(files, counts, matcher, by_file ? PageRange{0, 0} : given.page.range(100), context);

  if (page.total == 0 && !pattern.fixed && !pattern.multiline && pattern.text.find("\\n") != std::string::npos) {
    request.notice("A match lies within one line, so \\n never matches. Set multiline.");
  }
  Omissions already_stated;
  if (page.total == 0 && query.glob &&
      std::ranges::all_of(list_files(tables, boundary, query, already_stated, request.stop()),
                          [](const FileGroup& group) { return group.files.empty(); })) {
    request.notice("No file matches the glob.");
  }
  if (page.total == 0 && query.within && query.within->existing().type == FileType::file &&
      read_page(*query.within, {.line_count = 0, .encoding = declared_encoding(boundary, query.within->path())},
                request.stop())
              .encoding == "binary") {
    omissions.add(query.within->label() + " (a binary file)");
  }
  if (by_file) return grep_file_page(request, given, matching_files(files, counts), page, omissions);
  std::vector<MatchingLine> matches;
  matches.reserve(page.matches.size());
  for (const auto& [label, line, text, before, after] : page.matches) {
    matches.push_back(context > 0 ? MatchingLine{label, line, text, before, after} : MatchingLine{label, line, text});
  }
  const std::string text = format_matches(page.matches, context > 0);
  return {result_page(request, text, "matches", given.page.offset, matches.size(), page.total, omissions), matches,
          page.file_count};
}

struct TextSearchArguments {
  BANYAN_REQUIRED(std::string, pattern, "");
  BANYAN_OPTION(bool, ignore_case, "Ignore case");
  BANYAN_OPTION(bool, fixed, "The pattern is literal");
  BANYAN_OPTION(std::optional<std::int64_t>, limit, "", .minimum = 1);
};
BOOST_DESCRIBE_STRUCT(TextSearchArguments, (), (pattern, ignore_case, fixed, limit));

GrepPage grep_with_marks(Request& request, const TextSearchArguments& given) {
  GrepToolArguments search{.ignore_case = given.ignore_case, .fixed = given.fixed, .page = SearchPaging{given.limit}};
  search.pattern = given.pattern;
  GrepPage page = grep_tool(request, search);
  const LineMatcher matcher({given.pattern, given.ignore_case, given.fixed});
  for (MatchingLine& match : page.matches) {
    const auto pieces = matcher.split_at_matches(match.text);
    match.pieces.emplace(pieces.begin(), pieces.end());
  }
  return page;
}

}  // namespace

Operations search_tools() {
  return {
      {.name = "list_dir",
       .door = Door::tool,
       .summary = "List a directory, ignored files too.",
       .handler = handler_of<list_dir_tool, &ResultPage::text>},
      {.name = "glob",
       .door = Door::tool,
       .summary = "Find files by glob, such as src/**/*.{ts,tsx}. Without a slash it matches names at any depth. "
                  "Honours .gitignore.",
       .handler = handler_of<glob_tool, &ResultPage::text>},
      {.name = "grep",
       .door = Door::tool,
       .summary =
           "Search all roots by RE2 regex. Prints root:path:line:text. Honours .gitignore and skips binary files.",
       .handler = handler_of<grep_tool, &ResultPage::text>},
      {.name = "search.text",
       .door = Door::internal,
       .summary = "Give a page of matching lines, each cut into pieces of which every second one matches",
       .handler = handler_of<grep_with_marks>},
  };
}

}  // namespace banyan
