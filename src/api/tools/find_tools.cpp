// `find_files` and `banyan find`: files by a few letters of their paths.
#include "api/areas.h"
#include "api/common_params.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "index/fuzzy_files.h"
#include "index/page.h"
#include "repository/changed_files.h"

namespace banyan {
namespace {

constexpr std::int64_t most_found_files = 500;

Reply found_files_reply(Request& request, const std::string& query, Door door) {
  const Boundary boundary = boundary_of(request);
  const FileSearch search{.query = query,
                          .offset = static_cast<std::size_t>(request.number("offset", 0)),
                          .limit = static_cast<std::size_t>(std::min(request.number("limit", 20), most_found_files)),
                          .changed = changed_files(*request.session(), boundary, request.notifier(), request.stop())};
  const RankedFiles found = rank_files(boundary, request.services().tables, search);

  std::string text;
  json::array files;
  json::array changed;
  for (const RankedFile& file : found.page) {
    if (text.size() > largest_result_page) break;
    text.append(file.label) += '\n';
    files.emplace_back(file.label);
    if (file.changed) changed.emplace_back(file.label);
  }
  const std::string footer =
      found.total == 0 ? "No files.\n" : page_footer(search.offset, files.size(), found.total, "files");
  if (door == Door::tool) text += footer;
  if (door == Door::command && !footer.empty()) request.notice(std::string(trim(footer)));

  const std::size_t end = search.offset + files.size();
  json::object data{{"files", std::move(files)}, {"changed", std::move(changed)}, {"total", found.total}};
  data["next_offset"] = end < found.total ? json::value(end) : json::value();
  return {std::move(text), std::move(data)};
}

Reply find_files_tool(Request& request) { return found_files_reply(request, request.text("query"), Door::tool); }

Reply find_command(Request& request) {
  return found_files_reply(request, join(request.list("query"), " "), Door::command);
}

}  // namespace

Operations find_tools() {
  const Param limit{.name = "limit", .help = "Default 20", .type = ParamType::number, .minimum = 1};
  const Param offset{"offset", "Results to skip", ParamType::number};
  return {
      {.name = "find_files",
       .door = Door::tool,
       .summary = "Fuzzy-find files in all roots, changed ones first.",
       .params = {{.name = "query", .required = true}, limit, offset},
       .handler = find_files_tool},
      {.name = "find",
       .summary = "Find files in all roots by a few letters of their paths",
       .params = {positional("query", "Words whose letters occur in order in the path", ParamType::list), limit,
                  offset},
       .handler = find_command},
  };
}

}  // namespace banyan
