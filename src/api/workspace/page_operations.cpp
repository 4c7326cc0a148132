// What a page needs and a terminal has by itself.
#include <algorithm>

#include "api/change_signal.h"
#include "api/hints.h"
#include "api/typed.h"
#include "api/workspace/workspace_watch.h"
#include "base/error.h"
#include "base/pause.h"
#include "chat/mentions.h"
#include "files/read.h"
#include "index/encoding_rules.h"
#include "session/session.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

constexpr std::size_t listed_entry_limit = 2000;
constexpr std::uint64_t previewed_lines = 5000;
constexpr std::size_t previewed_bytes = 500'000;

TextOnly follow_changes(Request& request) {
  constexpr std::chrono::milliseconds between_looks{500};
  constexpr std::chrono::milliseconds after_a_change{100};
  Services& services = request.services();
  WorkspaceWatch watch(services, request.caller(), request.options().workspace.empty() ? "" : request.workspace().id);
  while (!request.stop().stop_requested()) {
    const std::int64_t seen = services.changes.count();
    if (watch.changed()) {
      request.client().event(json::object());
      pause_for(after_a_change, request.stop());
    }
    services.changes.wait_past(seen, between_looks, request.stop());
  }
  return {};
}

struct FolderListArguments {
  BANYAN_OPTION(std::string, path, "The folder, if not the caller's") = ".";
};
BOOST_DESCRIBE_STRUCT(FolderListArguments, (), (path));

BOOST_DEFINE_ENUM_CLASS(FolderEntryKind, folder, repository, workspace_file);

struct FolderEntry {
  std::string name;
  fs::path path;
  FolderEntryKind kind;
};
BOOST_DESCRIBE_STRUCT(FolderEntry, (), (name, path, kind));

struct FolderListing {
  fs::path path;
  std::optional<fs::path> parent;
  std::vector<FolderEntry> entries;
  std::size_t left_out = 0;
};
BOOST_DESCRIBE_STRUCT(FolderListing, (), (path, parent, entries, left_out));

FolderListing list_folder(Request& request, const FolderListArguments& given) {
  const fs::path folder = normal_path(request.caller().absolute(given.path));
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (error) throw Error(ErrorKind::not_found, "cannot list " + folder.string() + ": " + error.message());
  FolderListing found{folder};
  if (folder.has_relative_path()) found.parent = folder.parent_path();
  for (const fs::directory_entry& entry : listing) {
    const std::string name = entry.path().filename();
    if (entry.is_directory(error)) {
      const bool has_git = fs::exists(entry.path() / ".git", error);
      found.entries.push_back({name, entry.path(), has_git ? FolderEntryKind::repository : FolderEntryKind::folder});
    } else if (name.ends_with(".code-workspace")) {
      found.entries.push_back({name, entry.path(), FolderEntryKind::workspace_file});
    }
  }
  std::ranges::sort(found.entries, {}, &FolderEntry::name);
  found.left_out = found.entries.size() - std::min(found.entries.size(), listed_entry_limit);
  found.entries.resize(found.entries.size() - found.left_out);
  return found;
}

struct PreviewArguments {
  BANYAN_REQUIRED(std::string, path, "As root:path");
  BANYAN_OPTION(std::int64_t, line, "The line to include", .minimum = 1) = 1;
};
BOOST_DESCRIBE_STRUCT(PreviewArguments, (), (path, line));

struct Preview {
  std::string path;
  std::uint64_t size;
  std::string encoding;
  std::string text;
  std::uint64_t first_line;
  std::size_t line_count;
  std::size_t cut_lines;
  bool more;
};
BOOST_DESCRIBE_STRUCT(Preview, (), (path, size, encoding, text, first_line, line_count, cut_lines, more));

/// Unlike the tool `read`, it keeps to the roots, takes no other file for one of an unknown root, and gives no rules.
Preview preview_file(Request& request, const PreviewArguments& given) {
  const PromptSources sources(request.scope(), request.services().directories, request.caller(), request.stop());
  const Location file = sources.boundary.locate(given.path, Intent::read);
  if (!file.notice().empty()) {
    throw Error(ErrorKind::not_found, given.path + " is in no root", "The roots are: " + sources.scope().names() + ".");
  }
  const std::uint64_t line = given.line;
  WantedPage wanted{.line_count = previewed_lines, .page_bytes = previewed_bytes};
  wanted.encoding = declared_encoding(sources.boundary, file.path());
  Page page;
  // From the start if that reaches the line, else from well before it.
  for (const std::uint64_t lead : {line, previewed_lines / 2, std::uint64_t{0}}) {
    wanted.first_line = line - std::min(lead, line - 1);
    page = read_page(file, wanted, request.stop());
    if (!page.more || line < wanted.first_line + page.lines.size()) break;
  }
  std::string text;
  for (const PageLine& each : page.lines) text.append(each.text).append(each.next_column > 0 ? "…\n" : "\n");
  const std::size_t cut = page.lines.size() - std::ranges::count(page.lines, 0U, &PageLine::next_column);
  return {file.label(), page.size, page.encoding, text, wanted.first_line, page.lines.size(), cut, page.more};
}

struct HintReadArguments {
  BANYAN_REQUIRED(std::string, text, "A hint, or any message");
  BANYAN_OPTION(std::string, operation, "The one that it came from");
};
BOOST_DESCRIBE_STRUCT(HintReadArguments, (), (text, operation));

std::vector<HintAction> read_hint(Request& request, const HintReadArguments& given) {
  return actions_in_hints(given.text, {.operation = given.operation, .options = request.options()}, request.services());
}

}  // namespace

Operations page_operations() {
  return {
      {.name = "hint.read",
       .door = Door::internal,
       .summary = "Give the actions of a message that was stored or was part of a reply, as an error has them",
       .handler = handler_of<read_hint>},
      {.name = "changes.follow",
       .door = Door::internal,
       .summary = "Send an event at once, and then whenever Banyan's state or the files of -w have changed",
       .handler = handler_of<follow_changes>},
      {.name = "folder.list",
       .door = Door::internal,
       .summary = "List the folders and .code-workspace files in a folder, for a person to choose from",
       .handler = handler_of<list_folder>},
      {.name = "file.preview",
       .door = Door::internal,
       .summary = "Read a file of a root, or the part of a long one that holds a line",
       .handler = handler_of<preview_file>},
  };
}

}  // namespace banyan
