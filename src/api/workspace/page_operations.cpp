// What a page needs and a terminal has by itself.
#include <algorithm>

#include "api/areas.h"
#include "api/change_signal.h"
#include "api/request.h"
#include "base/error.h"
#include "chat/mentions.h"
#include "files/read.h"

namespace banyan {
namespace {

constexpr std::size_t listed_entry_limit = 2000;
constexpr std::uint64_t previewed_lines = 5000;
constexpr std::size_t previewed_bytes = 500'000;

Reply await_change(Request& request) {
  return {.data = {{"count", request.services().changes.wait_past(request.number("seen", 0), request.stop())}}};
}

Reply list_folder(Request& request) {
  const fs::path folder = normal_path(request.caller().absolute(request.has("path") ? request.text("path") : "."));
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (error) throw Error(ErrorKind::not_found, "cannot list " + folder.string() + ": " + error.message());
  std::vector<std::pair<std::string, std::string_view>> found;
  for (const fs::directory_entry& entry : listing) {
    const std::string name = entry.path().filename();
    if (entry.is_directory(error)) {
      found.emplace_back(name, fs::exists(entry.path() / ".git", error) ? "repository" : "folder");
    } else if (name.ends_with(".code-workspace")) {
      found.emplace_back(name, "workspace_file");
    }
  }
  std::ranges::sort(found);
  json::array entries;
  for (const auto& [name, kind] : found) {
    if (entries.size() == listed_entry_limit) break;
    entries.push_back(json::object{{"name", name}, {"path", (folder / name).string()}, {"kind", kind}});
  }
  const std::size_t left_out = found.size() - entries.size();
  return {.data = {{"path", folder.string()},
                   {"parent", folder.has_relative_path() ? json::value(folder.parent_path().string()) : json::value()},
                   {"entries", std::move(entries)},
                   {"left_out", left_out}}};
}

/// Unlike the tool `read`, it keeps to the roots, takes no other file for one of an unknown root, and gives no rules.
Reply preview_file(Request& request) {
  const PromptSources sources = prompt_sources(*request.session(), request.stop());
  const Location file = sources.boundary.locate(request.text("path"), Intent::read);
  if (!file.notice().empty()) {
    throw Error(ErrorKind::not_found, request.text("path") + " is in no root",
                "The roots are: " + sources.scope().names() + ".");
  }
  const std::uint64_t line = request.number("line", 1);
  WantedPage wanted{.line_count = previewed_lines, .page_bytes = previewed_bytes};
  Page page;
  // From the start if that reaches the line, else from well before it.
  for (const std::uint64_t lead : {line, previewed_lines / 2, std::uint64_t{0}}) {
    wanted.first_line = line - std::min(lead, line - 1);
    page = read_page(file, wanted, request.stop());
    if (!page.more || line < wanted.first_line + page.lines.size()) break;
  }
  std::string text;
  for (const PageLine& each : page.lines) text.append(each.text).append(each.next_column > 0 ? "…\n" : "\n");
  return {.data = {{"path", file.label()},
                   {"size", page.size},
                   {"encoding", page.encoding},
                   {"text", text},
                   {"first_line", wanted.first_line},
                   {"line_count", page.lines.size()},
                   {"cut_lines", page.lines.size() - std::ranges::count(page.lines, 0U, &PageLine::next_column)},
                   {"more", page.more}}};
}

}  // namespace

Operations page_operations() {
  return {
      {.name = "changes.await",
       .door = Door::internal,
       .summary = "Wait until a call of any client may have changed something",
       .params = {{"seen", "The count that the last wait returned", ParamType::number}},
       .handler = await_change},
      {.name = "folder.list",
       .door = Door::internal,
       .summary = "List the folders and .code-workspace files in a folder, for a person to choose from",
       .params = {{"path", "The folder, if not the caller's"}},
       .handler = list_folder},
      {.name = "file.preview",
       .door = Door::internal,
       .summary = "Read a file of a root, or the part of a long one that holds a line",
       .params = {{.name = "path", .help = "As root:path", .required = true},
                  {.name = "line", .help = "The line to include", .type = ParamType::number, .minimum = 1}},
       .handler = preview_file},
  };
}

}  // namespace banyan
