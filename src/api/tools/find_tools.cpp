// `find_files` and `banyan find`: files by a few letters of their paths.
#include "api/tools/paging.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "index/fuzzy_files.h"
#include "repository/changed_files.h"
#include "session/session.h"

namespace banyan {
namespace {

constexpr std::int64_t most_found_files = 500;

struct FindPaging {
  BANYAN_OPTION(std::int64_t, limit, "Default 20", .minimum = 1) = 20;
  BANYAN_OPTION(std::int64_t, offset, "Results to skip");
};
BOOST_DESCRIBE_STRUCT(FindPaging, (), (limit, offset));

struct FoundFiles {
  Strings files;
  Strings changed;
  std::size_t total = 0;
  std::optional<std::size_t> next_offset;
  std::string text;
  std::string footer;
};
BOOST_DESCRIBE_STRUCT(FoundFiles, (), (files, changed, total, next_offset));

FoundFiles found_files(Request& request, const std::string& query, const FindPaging& page) {
  const Boundary boundary = boundary_to_search(request);
  const auto [offset, limit] = page_range(page.offset, page.limit, most_found_files);
  const FileSearch search{.query = query,
                          .offset = offset,
                          .limit = limit,
                          .changed = changed_files(*request.session(), boundary, request.notifier(), request.stop())};
  const RankedFiles ranked = rank_files(boundary, request.services().tables, search);

  FoundFiles found{.total = ranked.total};
  for (const RankedFile& file : ranked.page) {
    if (found.text.size() > largest_result_page) break;
    found.text.append(file.label) += '\n';
    found.files.push_back(file.label);
    if (file.changed) found.changed.push_back(file.label);
  }
  found.next_offset = next_page_offset(offset + found.files.size(), found.total);
  found.footer = found.total == 0 ? "No files.\n" : page_footer(offset, found.files.size(), found.total, "files");
  return found;
}

struct FindFilesArguments {
  BANYAN_REQUIRED(std::string, query, "");
  FindPaging page;
};
BOOST_DESCRIBE_STRUCT(FindFilesArguments, (), (query, page));

FoundFiles find_files_tool(Request& request, const FindFilesArguments& given) {
  FoundFiles found = found_files(request, given.query, given.page);
  found.text += found.footer;
  return found;
}

struct FindArguments {
  BANYAN_POSITIONAL(Strings, query, "Words whose letters occur in order in the path");
  FindPaging page;
};
BOOST_DESCRIBE_STRUCT(FindArguments, (), (query, page));

FoundFiles find_command(Request& request, const FindArguments& given) {
  FoundFiles found = found_files(request, join(given.query, " "), given.page);
  if (!found.footer.empty()) request.notice(std::string(trim(found.footer)));
  return found;
}

}  // namespace

Operations find_tools() {
  return {
      {.name = "find_files",
       .door = Door::tool,
       .summary = "Fuzzy-find files in all roots, changed ones first.",
       .handler = handler_of<find_files_tool, &FoundFiles::text>},
      {.name = "find",
       .summary = "Find files in all roots by a few letters of their paths",
       .handler = handler_of<find_command, &FoundFiles::text>},
  };
}

}  // namespace banyan
