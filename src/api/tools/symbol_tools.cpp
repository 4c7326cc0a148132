// `find_definition`, `repo_map` and `banyan map`.
#include <fmt/format.h>

#include <limits>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/tools/git_target.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "index/search.h"
#include "session/session.h"
#include "symbols/ctags.h"
#include "symbols/definitions.h"
#include "symbols/repo_map.h"

namespace banyan {
namespace {

// Well inside the minute after which MCP clients give up.
constexpr Timestamp parsing_patience_ms = 20'000;
constexpr std::int64_t most_definitions_per_page = 200;
constexpr std::int64_t usual_map_budget = 8000;

std::vector<std::string> files_that_may_hold(Request& request, const Boundary& boundary, const Root& root,
                                             const std::string& literal) {
  Omissions unreadable;  // parsing states these itself
  const Services& services = request.services();
  FileSet groups = search_files(services.tables, services.text_index, boundary,
                                {.within = boundary.locate(root.name + ':', Intent::read)},
                                {.text = literal, .fixed = true}, unreadable, request.stop());
  std::vector<std::string> paths;
  for (FileGroup& group : groups) {
    if (group.label_prefix != root.name + ':') continue;
    for (ListedFile& file : group.files) paths.push_back(std::move(file.path));
  }
  return paths;
}

Reply find_definition_tool(Request& request) {
  const SymbolName name(request.text("symbol"));
  const Boundary boundary = boundary_of(request);
  const Ctags ctags(request.session()->sandbox_policy());
  const PageRange range{static_cast<std::size_t>(request.number("offset", 0)),
                        static_cast<std::size_t>(std::min(request.number("limit", 30), most_definitions_per_page))};
  const Definitions found =
      find_definitions(request.services().symbols, {boundary, ctags, now() + parsing_patience_ms, request.stop()}, name,
                       range, std::bind_front(files_that_may_hold, std::ref(request), std::cref(boundary)));

  std::string text;
  json::array items;
  for (const Definition& definition : found.page) {
    if (text.size() > largest_result_page) break;
    const Symbol& symbol = definition.symbol;
    const std::string label = definition.root->name + ':' + definition.path;
    const auto parts = name_parts(symbol.scope);
    const std::string scope =
        join({parts.begin(), parts.end()}, symbol.scope.find("::") == std::string::npos ? "." : "::");
    text += fmt::format("{}:{}: {} [{}{}]\n", label, symbol.line, definition.text, symbol.kind,
                        scope.empty() ? "" : " in " + scope);
    items.push_back(json::object{{"path", label},
                                 {"line", symbol.line},
                                 {"name", symbol.name},
                                 {"kind", symbol.kind},
                                 {"scope", scope},
                                 {"text", definition.text}});
  }
  text += found.total == 0 ? "No definitions. Names match exactly; grep also finds what macros or generators define.\n"
                           : page_footer(range.offset, items.size(), found.total, "definitions");
  if (found.unparsed > 0) {
    text +=
        fmt::format("[Incomplete: {} not parsed yet. Parsing goes on; ask again.]\n", counted(found.unparsed, "file"));
  }
  for (const auto& omission : found.omissions.summary()) request.notice(omission);

  const std::size_t end = range.offset + items.size();
  json::object data{{"definitions", std::move(items)},
                    {"total", found.total},
                    {"unparsed", found.unparsed},
                    {"skipped", to_array(found.omissions.summary())}};
  data["next_offset"] = end < found.total ? json::value(end) : json::value();
  return {std::move(text), std::move(data)};
}

/// Turns each way to write a path into one that is relative to the root. Symbols stay as they are.
std::vector<std::string> requested_focus(Request& request, const Boundary& boundary, const Root& root) {
  std::vector<std::string> focus;
  for (std::string item : request.list("focus")) {
    if (item.starts_with('/') || item.starts_with("~/") || item.starts_with('@' + root.name + ':') ||
        (item.starts_with(root.name + ':') && !item.starts_with(root.name + "::"))) {
      item = boundary.locate(item, Intent::read).path().lexically_relative(root.path);
    }
    if (item.starts_with("./")) item.erase(0, 2);
    while (item.ends_with('/')) item.pop_back();
    if (!item.empty() && item != ".") focus.push_back(std::move(item));
  }
  return focus;
}

/// A folder given as `root:dir`, such as a nested repository, is mapped as if it were a root.
Root root_to_map(Request& request, const Scope& scope) {
  std::string name = request.text("root");
  if (name.ends_with(':')) name.pop_back();
  if (name.find(':') == std::string::npos) return name.empty() ? scope.active() : scope.root(name);
  const fs::path folder = directory_argument(request, Intent::read);
  Root root = *scope.owner(folder);
  root.path = folder;
  return root;
}

Reply map_reply(Request& request, std::size_t largest_budget, Timestamp deadline) {
  const Boundary boundary = boundary_of(request);
  const Root root = root_to_map(request, boundary.scope());
  const bool is_whole = root.path == boundary.scope().root(root.name).path;
  const std::string label = is_whole ? root.name + ':' : boundary.scope().label(root.path) + '/';
  const auto budget = static_cast<std::size_t>(request.number("budget", usual_map_budget));
  const Ctags ctags(request.session()->sandbox_policy());
  const RepoMap map = map_root(request.services().symbols, {boundary, ctags, deadline, request.stop()}, root,
                               {label, requested_focus(request, boundary, root), std::min(budget, largest_budget)});
  if (budget > largest_budget && map.files_shown + map.symbols_shown < map.files + map.symbols) {
    request.notice(fmt::format("The budget is limited to {} bytes.", largest_budget));
  }
  return {map.text, json::object{{"root", root.name},
                                 {"map", map.text},
                                 {"files", map.files},
                                 {"files_shown", map.files_shown},
                                 {"symbols", map.symbols},
                                 {"symbols_shown", map.symbols_shown},
                                 {"unparsed", map.unparsed},
                                 {"nested", to_array(map.nested)},
                                 {"skipped", to_array(map.skipped)},
                                 {"unmatched_focus", to_array(map.unmatched_focus)}}};
}

Reply repo_map_tool(Request& request) { return map_reply(request, 1'000'000, now() + parsing_patience_ms); }

Reply map_command(Request& request) {
  return map_reply(request, 16'000'000,
                   request.flag("wait") ? std::numeric_limits<Timestamp>::max() : now() + parsing_patience_ms);
}

}  // namespace

Operations symbol_tools() {
  const Param focus{"focus", "Paths or symbols to rank first", ParamType::list};
  const Param budget{
      .name = "budget", .help = "Bytes; default 8000", .type = ParamType::number, .minimum = smallest_map_budget};
  return {
      {.name = "find_definition",
       .door = Door::tool,
       .summary = "Find where a symbol is defined, in all roots.",
       .params = {{.name = "symbol", .help = "As total, Cart.total or ns::f", .required = true},
                  {.name = "limit", .type = ParamType::number, .minimum = 1},
                  {.name = "offset", .type = ParamType::number}},
       .handler = find_definition_tool},
      {.name = "repo_map",
       .door = Door::tool,
       .summary = "Outline a root's most referenced symbols.",
       .params = {{"root", "Or root:dir. Default: the active project"}, focus, budget},
       .handler = repo_map_tool},
      {.name = "map",
       .summary = "Outline a root's most referenced symbols",
       .params = {optional_positional("root", "A root, or a folder as root:dir. Default: the active project"),
                  focus,
                  budget,
                  {"wait", "Parse every file first, however long it takes", ParamType::flag}},
       .handler = map_command},
  };
}

}  // namespace banyan
