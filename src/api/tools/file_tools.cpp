// The tools that read and change one path.
#include <fmt/format.h>

#include "api/session/rules_view.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "files/read.h"
#include "files/writer.h"
#include "index/editorconfig.h"
#include "index/encoding_rules.h"

namespace banyan {
namespace {

Location path_argument(Request& request, std::string_view name, const std::string& typed, Intent intent) {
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

struct ReadArguments : PathArgument {
  BANYAN_OPTION(std::int64_t, offset, "First line, from 1");
  BANYAN_OPTION(std::int64_t, limit, "Lines; default 2000", .minimum = 1) = 2000;
  BANYAN_OPTION(std::int64_t, column, "To continue a cut line");
};
BOOST_DESCRIBE_STRUCT(ReadArguments, (PathArgument), (offset, limit, column));

struct CutLine {
  std::uint64_t line;
  std::uint64_t next_column;
};
BOOST_DESCRIBE_STRUCT(CutLine, (), (line, next_column));

struct ReadFile {
  std::string path;
  std::uint64_t size;
  std::string encoding;
  std::uint64_t offset;
  std::string content;
  std::vector<CutLine> cut_lines;
  std::optional<std::uint64_t> total_lines;
  std::optional<std::uint64_t> next_offset;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ReadFile, (), (path, size, encoding, offset, content, cut_lines, total_lines, next_offset));

ReadFile read_tool(Request& request, const ReadArguments& given) {
  const Location file = path_argument(request, "path", given.path, Intent::read);
  WantedPage wanted;
  wanted.first_line = std::max<std::int64_t>(given.offset, 1);
  wanted.line_count = given.limit;
  wanted.column = given.column;
  wanted.encoding = declared_encoding(boundary_of(request), file.path());
  const Page page = read_page(file, wanted, request.stop());
  offer_rules_for(request, file.path());

  ReadFile read{file.label(), page.size, page.encoding, wanted.first_line};
  std::uint64_t number = wanted.first_line;
  for (const PageLine& line : page.lines) {
    read.text += fmt::format("{}\t{}", number, line.text);
    read.content.append(line.text).append(line.end.empty() ? "" : "\n");
    if (line.next_column > 0) {
      read.text += fmt::format("… [cut: continue with offset {}, column {}]", number, line.next_column);
      read.cut_lines.push_back({number, line.next_column});
    }
    read.text += '\n';
    ++number;
  }
  read.total_lines = page.total_lines;
  if (page.more) read.next_offset = number;
  read.text += read_footer(page, wanted.first_line);
  return read;
}

struct WrittenFile {
  std::string path;
  bool created;
  bool changed;
  std::uint64_t size;
  std::optional<std::string> copy;
};
BOOST_DESCRIBE_STRUCT(WrittenFile, (), (path, created, changed, size, copy));

WrittenFile report_written(Request& request, const Location& file, const Written& written) {
  for (const auto& notice : written.notices) request.notice(notice);
  offer_rules_for(request, file.path());
  return {file.label(), written.created, written.changed, written.size, unless_empty(written.copy)};
}

struct WriteArguments : PathArgument {
  BANYAN_REQUIRED(std::string, content, "");
};
BOOST_DESCRIBE_STRUCT(WriteArguments, (PathArgument), (content));

WrittenFile write_tool(Request& request, const WriteArguments& given) {
  const Location file = path_argument(request, "path", given.path, Intent::write);
  const std::string encoding = encoding_to_write(boundary_of(request), file);
  return report_written(request, file,
                        request.services().writer.write(file, given.content, request.caller().umask, encoding));
}

std::string written_file_text(const WrittenFile& file) {
  std::string text = fmt::format("{} {} ({}).\n", file.created ? "Created" : "Wrote", file.path, human_size(file.size));
  if (!file.changed) text = file.path + " is unchanged: it has that content, in its own line ends and encoding.\n";
  if (file.copy) text += fmt::format("The user has a copy of the former content at {}\n", *file.copy);
  return text;
}

struct EditArguments : PathArgument {
  BANYAN_REQUIRED(std::string, old_text, "");
  BANYAN_REQUIRED(std::string, new_text, "");
  BANYAN_OPTION(bool, replace_all, "");
};
BOOST_DESCRIBE_STRUCT(EditArguments, (PathArgument), (old_text, new_text, replace_all));

struct EditedFile : WrittenFile {
  std::vector<std::size_t> lines;
  std::size_t replacements() const { return lines.size(); }
};
BOOST_DESCRIBE_STRUCT(EditedFile, (WrittenFile), (replacements));

EditedFile edit_tool(Request& request, const EditArguments& given) {
  const Location file = path_argument(request, "path", given.path, Intent::write);
  const Written written = request.services().writer.edit(
      file, {given.old_text, given.new_text, given.replace_all, encoding_to_write(boundary_of(request), file)});
  return {report_written(request, file, written), written.lines};
}

std::string edited_file_text(const EditedFile& file) {
  return fmt::format("Edited {}: {} at {}.\n", file.path, counted(file.lines.size(), "replacement"),
                     name_lines(file.lines));
}

struct MovedPath {
  BANYAN_REQUIRED(std::string, from, "");
  BANYAN_REQUIRED(std::string, to, "The full new path");
};
BOOST_DESCRIBE_STRUCT(MovedPath, (), (from, to));

MovedPath move_tool(Request& request, const MovedPath& given) {
  const Location from = path_argument(request, "from", given.from, Intent::rename);
  const Location to = path_argument(request, "to", given.to, Intent::rename);
  if (given.to.ends_with('/') && from.existing().type != FileType::directory) {
    throw Error(ErrorKind::refused, given.to + " names a directory",
                fmt::format("Give the full new path, as in {}/{}", to.label(), from.name()));
  }
  request.services().writer.move(from, to, request.caller().umask);
  return {from.label(), to.label()};
}

std::string moved_path_text(const MovedPath& moved) { return fmt::format("Moved {} to {}.\n", moved.from, moved.to); }

struct RemovedPath {
  std::string path;
  std::size_t files;
  std::string copy;
  FileType type;
};
BOOST_DESCRIBE_STRUCT(RemovedPath, (), (path, files, copy));

RemovedPath remove_tool(Request& request, const PathArgument& given) {
  const Location location = path_argument(request, "path", given.path, Intent::rename);
  const Removed removed = request.services().writer.remove(location);
  return {location.label(), removed.file_count, removed.copy, removed.type};
}

std::string removed_path_text(const RemovedPath& removed) {
  std::string detail;
  if (removed.type == FileType::directory) detail = " with " + counted(removed.files, "file");
  if (removed.type == FileType::link) detail = ", the link only";
  return fmt::format("Removed {}{}.\nThe user has a copy at {}\n", removed.path, detail, removed.copy);
}

}  // namespace

Operations file_tools() {
  return {
      {.name = "read",
       .door = Door::tool,
       .summary = "Read a text file, with line numbers. In all tools a path is root:path, relative to the active "
                  "project, or absolute.",
       .handler = handler_of<read_tool, &ReadFile::text>},
      {.name = "write",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Create or overwrite a file, with its parent directories. Keeps its line ends and encoding.",
       .handler = handler_of<write_tool, written_file_text>},
      {.name = "edit",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Replace exact text in a file. old_text must occur once, unless replace_all.",
       .handler = handler_of<edit_tool, edited_file_text>},
      {.name = "move",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Move or rename a file or directory, across roots too. Never overwrites.",
       .handler = handler_of<move_tool, moved_path_text>},
      {.name = "remove",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Delete a file, or a directory with its contents. The user keeps a copy.",
       .handler = handler_of<remove_tool, removed_path_text>},
  };
}

}  // namespace banyan
