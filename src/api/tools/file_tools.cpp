// The tools that read and change one path.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/session/rules_view.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "files/move.h"
#include "files/read.h"
#include "files/write.h"

namespace banyan {
namespace {

Location path_argument(Request& request, std::string_view name, Intent intent) {
  const std::string typed = request.text(name);
  if (typed.empty()) throw Error(ErrorKind::usage, fmt::format("{} is empty", name), "Name a file, as in src/main.c.");
  return locate_for(request, typed, intent);
}

std::string read_footer(const Page& page, std::uint64_t first) {
  if (page.encoding == "binary") return fmt::format("[A binary file of {}; not shown.]\n", human_size(page.size));
  if (page.total_lines == 0) return "[The file is empty.]\n";
  if (page.lines.empty()) {
    return fmt::format("[Offset {} is past the end: the file has {}.]\n", first,
                       counted(page.total_lines.value_or(0), "line"));
  }
  std::string footer;
  if (page.encoding != "UTF-8") footer = fmt::format("[Decoded from {}, which edits keep.]\n", page.encoding);
  if (!page.more) return footer;
  const std::uint64_t next = first + page.lines.size();
  return footer + fmt::format("[Showing lines {}-{} of {}. Continue with offset {}.]\n", first, next - 1,
                              page.total_lines ? std::to_string(*page.total_lines) : human_size(page.size), next);
}

Reply read_tool(Request& request) {
  const Location file = path_argument(request, "path", Intent::read);
  WantedPage wanted;
  wanted.first_line = std::max<std::int64_t>(request.number("offset", 1), 1);
  wanted.line_count = request.number("limit", wanted.line_count);
  wanted.column = request.number("column", 0);
  const Page page = read_page(file, wanted, request.stop());
  offer_rules_for(request, file.path());

  std::string text;
  std::string content;
  json::array cut;
  std::uint64_t number = wanted.first_line;
  for (const PageLine& line : page.lines) {
    text += fmt::format("{}\t{}", number, line.text);
    content.append(line.text).append(line.end.empty() ? "" : "\n");
    if (line.next_column > 0) {
      text += fmt::format("… [cut: continue with offset {}, column {}]", number, line.next_column);
      cut.push_back(json::object{{"line", number}, {"next_column", line.next_column}});
    }
    text += '\n';
    ++number;
  }
  json::object data{{"path", file.label()},        {"size", page.size},  {"encoding", page.encoding},
                    {"offset", wanted.first_line}, {"content", content}, {"cut_lines", std::move(cut)}};
  data["total_lines"] = page.total_lines ? json::value(*page.total_lines) : json::value();
  data["next_offset"] = page.more ? json::value(number) : json::value();
  return {text + read_footer(page, wanted.first_line), std::move(data)};
}

json::object report_written(Request& request, const Location& file, const Written& written) {
  for (const auto& notice : written.notices) request.notice(notice);
  offer_rules_for(request, file.path());
  json::object data{
      {"path", file.label()}, {"created", written.created}, {"changed", written.changed}, {"size", written.size}};
  data["copy"] = text_or_null(written.copy);
  return data;
}

Reply write_tool(Request& request) {
  const Location file = path_argument(request, "path", Intent::write);
  Copies copies(request.services().directories);
  const Written written = write_file(file, request.text("content"), request.caller().umask, copies);
  std::string text =
      fmt::format("{} {} ({}).\n", written.created ? "Created" : "Wrote", file.label(), human_size(written.size));
  if (!written.changed)
    text = file.label() + " is unchanged: it has that content, in its own line ends and encoding.\n";
  if (!written.copy.empty()) text += fmt::format("The user has a copy of the former content at {}\n", written.copy);
  return {text, report_written(request, file, written)};
}

Reply edit_tool(Request& request) {
  const Location file = path_argument(request, "path", Intent::write);
  Copies copies(request.services().directories);
  const Written written =
      edit_file(file, {request.text("old_text"), request.text("new_text"), request.flag("replace_all")}, copies);
  json::object data = report_written(request, file, written);
  data["replacements"] = written.lines.size();
  return {fmt::format("Edited {}: {} at {}.\n", file.label(), counted(written.lines.size(), "replacement"),
                      name_lines(written.lines)),
          std::move(data)};
}

Reply move_tool(Request& request) {
  const Location from = path_argument(request, "from", Intent::rename);
  const Location to = path_argument(request, "to", Intent::rename);
  if (request.text("to").ends_with('/') && from.existing().type != FileType::directory) {
    throw Error(ErrorKind::refused, request.text("to") + " names a directory",
                fmt::format("Give the full new path, as in {}/{}", to.label(), from.name()));
  }
  move_path(from, to, request.caller().umask);
  return {fmt::format("Moved {} to {}.\n", from.label(), to.label()),
          json::object{{"from", from.label()}, {"to", to.label()}}};
}

Reply remove_tool(Request& request) {
  const Location location = path_argument(request, "path", Intent::rename);
  Copies copies(request.services().directories);
  const Removed removed = remove_path(location, copies);
  std::string detail;
  if (removed.type == FileType::directory) detail = " with " + counted(removed.file_count, "file");
  if (removed.type == FileType::link) detail = ", the link only";
  return {fmt::format("Removed {}{}.\nThe user has a copy at {}\n", location.label(), detail, removed.copy),
          json::object{{"path", location.label()}, {"files", removed.file_count}, {"copy", removed.copy}}};
}

}  // namespace

Operations file_tools() {
  const auto required = [](std::string_view name) { return Param{.name = name, .required = true}; };
  return {
      {.name = "read",
       .door = Door::tool,
       .summary = "Read a text file, with line numbers. In all tools a path is root:path, relative to the active "
                  "project, or absolute.",
       .params = {required("path"),
                  {"offset", "First line, from 1", ParamType::number},
                  {.name = "limit", .help = "Lines; default 2000", .type = ParamType::number, .minimum = 1},
                  {.name = "column", .help = "To continue a cut line", .type = ParamType::number}},
       .handler = read_tool},
      {.name = "write",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Create or overwrite a file, with its parent directories. Keeps its line ends and encoding.",
       .params = {required("path"), required("content")},
       .handler = write_tool},
      {.name = "edit",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Replace exact text in a file. old_text must occur once, unless replace_all.",
       .params = {required("path"), required("old_text"), required("new_text"), {"replace_all", "", ParamType::flag}},
       .handler = edit_tool},
      {.name = "move",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Move or rename a file or directory, across roots too. Never overwrites.",
       .params = {required("from"), {.name = "to", .help = "The full new path", .required = true}},
       .handler = move_tool},
      {.name = "remove",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Delete a file, or a directory with its contents. The user keeps a copy.",
       .params = {required("path")},
       .handler = remove_tool},
  };
}

}  // namespace banyan
