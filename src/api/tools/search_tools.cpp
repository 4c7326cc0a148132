// The tools that find files and text.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/tools/file_query.h"
#include "api/tools/tool_paths.h"
#include "files/read.h"
#include "index/page.h"
#include "index/search.h"

namespace banyan {
namespace {

constexpr std::int64_t most_results_per_page = 2000;
constexpr std::int64_t most_context_lines = 50;

PageRange requested_range(Request& request, std::int64_t usual_limit) {
  return {static_cast<std::size_t>(request.number("offset", 0)),
          static_cast<std::size_t>(std::min(request.number("limit", usual_limit), most_results_per_page))};
}

/// Adds to a page its footer, its place in the whole result, and what was left out.
Reply page_reply(Request& request, std::string text, std::string_view things, json::array items, std::size_t total,
                 const Omissions& omissions) {
  const std::size_t offset = request.number("offset", 0);
  const std::size_t end = offset + items.size();
  text += total == 0 ? fmt::format("No {}.\n", things) : page_footer(offset, items.size(), total, things);
  for (const auto& omission : omissions.summary()) request.notice(omission);
  json::object data{{"total", total}, {"skipped", to_array(omissions.summary())}};
  data["next_offset"] = end < total ? json::value(end) : json::value();
  data[things] = std::move(items);
  return {std::move(text), std::move(data)};
}

Reply list_dir_tool(Request& request) {
  const Location location = locate_for(request, request.text("path"), Intent::read);
  const Fd directory = location.open_directory();
  const auto entries = list_entries(directory);
  const Share share = shares_of_page({entries.size()}, requested_range(request, 500)).front();

  std::string text;
  json::array listed;
  for (const DirectoryEntry& entry : std::span(entries).subspan(share.first, share.count)) {
    if (text.size() > largest_result_page) break;
    constexpr std::array type_names{"file", "directory", "link", "special"};
    const std::string label = request.scope().label(location.path() / entry.name);
    json::object item{
        {"name", entry.name}, {"path", label}, {"type", type_names.at(static_cast<std::size_t>(entry.type))}};
    text += label;
    if (entry.type == FileType::directory) text += '/';
    if (entry.type == FileType::special) text += " (not a regular file)";
    if (entry.type == FileType::file) item["size"] = try_status(directory, entry.name).value_or(FileStatus{}).size;
    if (entry.type == FileType::link) {
      const std::string target = try_read_link(directory, entry.name).value_or("");
      text += " -> " + target;
      item["target"] = target;
    }
    text += '\n';
    listed.push_back(std::move(item));
  }
  return page_reply(request, std::move(text), "entries", std::move(listed), entries.size(), {});
}

Reply glob_tool(Request& request) {
  if (request.text("pattern").empty()) throw Error(ErrorKind::usage, "pattern is empty", "Use ** for all files.");
  Omissions omissions;
  const FileSet files = list_files(request.services().tables, boundary_of(request), requested_files(request, "pattern"),
                                   omissions, request.stop());
  const FilePage page = page_of_files(files, requested_range(request, 200));
  std::string text;
  for (const auto& label : page.labels) text.append(label) += '\n';
  return page_reply(request, std::move(text), "files", to_array(page.labels), page.total, omissions);
}

Reply grep_tool(Request& request) {
  const TextPattern pattern = requested_pattern(request);
  const LineMatcher matcher(pattern);
  const std::int64_t context = std::min(request.number("context", 0), most_context_lines);
  if (context < request.number("context", 0)) request.notice(fmt::format("Context is limited to {} lines.", context));

  Omissions omissions;
  const FileQuery query = requested_files(request, "glob");
  const Boundary boundary = boundary_of(request);
  FileTables& tables = request.services().tables;
  const FileSet files =
      search_files(tables, request.services().text_index, boundary, query, pattern, omissions, request.stop());
  const MatchCounts counts = count_matches(files, pattern, omissions, request.stop());
  const MatchPage page = page_of_matches(files, counts, matcher, requested_range(request, 100), context);

  if (page.total == 0 && !pattern.fixed && pattern.text.find("\\n") != std::string::npos) {
    request.notice("A match lies within one line, so \\n never matches.");
  }
  Omissions already_stated;
  if (page.total == 0 && query.glob &&
      std::ranges::all_of(list_files(tables, boundary, query, already_stated, request.stop()),
                          [](const FileGroup& group) { return group.files.empty(); })) {
    request.notice("No file matches the glob.");
  }
  if (page.total == 0 && query.within && query.within->existing().type == FileType::file &&
      read_page(*query.within, {.line_count = 0}, request.stop()).encoding == "binary") {
    omissions.add(query.within->label() + " (a binary file)");
  }
  json::array matches;
  for (const ShownMatch& match : page.matches) {
    json::object item{{"path", match.label}, {"line", match.line}, {"text", match.text}};
    if (context > 0) item.insert({{"before", to_array(match.before)}, {"after", to_array(match.after)}});
    matches.push_back(std::move(item));
  }
  Reply reply = page_reply(request, format_matches(page.matches, context > 0), "matches", std::move(matches),
                           page.total, omissions);
  reply.data.as_object()["file_count"] = page.file_count;
  return reply;
}

Reply grep_with_marks(Request& request) {
  json::value data = grep_tool(request).data;
  const LineMatcher matcher(requested_pattern(request));
  for (json::value& match : data.at("matches").as_array()) {
    const std::string line = string_at(match, "text");
    json::array& pieces = match.as_object()["pieces"].emplace_array();
    for (const std::string_view piece : matcher.split_at_matches(line)) pieces.emplace_back(piece);
  }
  return {.data = std::move(data)};
}

}  // namespace

Operations search_tools() {
  const Param pattern{.name = "pattern", .required = true};
  const Param path{"path", "Default: all roots"};
  const Param limit{.name = "limit", .type = ParamType::number, .minimum = 1};
  const Param offset{"offset", "Results to skip", ParamType::number};
  return {
      {.name = "list_dir",
       .door = Door::tool,
       .summary = "List a directory, ignored files too.",
       .params = {{"path", "Default: the active project"}, limit, offset},
       .handler = list_dir_tool},
      {.name = "glob",
       .door = Door::tool,
       .summary = "Find files by glob, such as src/**/*.{ts,tsx}. Without a slash it matches names at any depth. "
                  "Honours .gitignore.",
       .params = {pattern, path, limit, offset},
       .handler = glob_tool},
      {.name = "grep",
       .door = Door::tool,
       .summary = "Search lines by RE2 regex. Prints root:path:line:text. Honours .gitignore and skips binary files.",
       .params = {pattern,
                  path,
                  {"glob", "Only these files; !glob excludes"},
                  {"ignore_case", "", ParamType::flag},
                  {"fixed", "The pattern is literal", ParamType::flag},
                  {"context", "Lines around each match", ParamType::number},
                  limit,
                  offset},
       .handler = grep_tool},
      {.name = "search.text",
       .door = Door::internal,
       .summary = "Give a page of matching lines, each cut into pieces of which every second one matches",
       .params = {pattern,
                  {"ignore_case", "Ignore case", ParamType::flag},
                  {"fixed", "The pattern is literal", ParamType::flag},
                  limit},
       .handler = grep_with_marks},
  };
}

}  // namespace banyan
