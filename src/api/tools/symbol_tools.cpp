// `find_definition`, `repo_map` and `banyan map`.
#include <fmt/format.h>

#include <limits>

#include "api/tools/git_target.h"
#include "api/tools/paging.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "index/text/search.h"
#include "session/session.h"
#include "symbols/ctags.h"
#include "symbols/definitions.h"
#include "symbols/repo_map.h"

namespace banyan {
namespace {

constexpr std::int64_t most_definitions_per_page = 200;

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

struct DefinitionArguments {
  BANYAN_REQUIRED(std::string, symbol, "As total, Cart.total or ns::f");
  PagingArguments page;
};
BOOST_DESCRIBE_STRUCT(DefinitionArguments, (), (symbol, page));

struct ShownDefinition {
  std::string path;
  std::size_t line;
  std::string name;
  std::string kind;
  std::string scope;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ShownDefinition, (), (path, line, name, kind, scope, text));

struct DefinitionPage {
  std::vector<ShownDefinition> definitions;
  std::size_t total;
  std::size_t unparsed;
  Strings skipped;
  std::optional<std::size_t> next_offset;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(DefinitionPage, (), (definitions, total, unparsed, skipped, next_offset));

DefinitionPage find_definition_tool(Request& request, const DefinitionArguments& given) {
  const SymbolName name(given.symbol);
  const Boundary boundary = boundary_to_search(request);
  const Ctags ctags = request.services().symbols.ctags(request.session()->sandbox_policy());
  const PageRange range = page_range(given.page.offset, given.page.limit.value_or(30), most_definitions_per_page);
  const Definitions found =
      find_definitions(request.services().symbols, {boundary, ctags, now() + parsing_patience_ms, request.stop()}, name,
                       range, std::bind_front(files_that_may_hold, std::ref(request), std::cref(boundary)));

  std::string text;
  std::vector<ShownDefinition> items;
  for (const Definition& definition : found.page) {
    if (text.size() > largest_result_page) break;
    const Symbol& symbol = definition.symbol;
    const std::string label = definition.root->name + ':' + definition.path;
    const auto parts = name_parts(symbol.scope);
    const std::string scope =
        join({parts.begin(), parts.end()}, symbol.scope.find("::") == std::string::npos ? "." : "::");
    text += fmt::format("{}:{}: {} [{}{}]\n", label, symbol.line, definition.text, symbol.kind,
                        scope.empty() ? "" : " in " + scope);
    items.push_back({label, symbol.line, symbol.name, symbol.kind, scope, definition.text});
  }
  text += found.total == 0 ? "No definitions. Names match exactly; grep also finds what macros or generators define.\n"
                           : page_footer(range.offset, items.size(), found.total, "definitions");
  if (found.unparsed > 0) {
    text +=
        fmt::format("[Incomplete: {} not parsed yet. Parsing goes on; ask again.]\n", counted(found.unparsed, "file"));
  }
  for (const auto& omission : found.omissions.summary()) request.notice(omission);

  const auto next_offset = next_page_offset(range.offset + items.size(), found.total);
  return {std::move(items), found.total, found.unparsed, found.omissions.summary(), next_offset, std::move(text)};
}

/// Turns each way to write a path into one that is relative to the root. Symbols stay as they are.
std::vector<std::string> requested_focus(const Strings& typed, const Boundary& boundary, const Root& root) {
  std::vector<std::string> focus;
  for (std::string item : typed) {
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
Root root_to_map(Request& request, const Scope& scope, const std::string& typed) {
  std::string name = typed;
  if (name.ends_with(':')) name.pop_back();
  if (name.find(':') == std::string::npos) return name.empty() ? scope.active() : scope.root(name);
  const fs::path folder = directory_argument(request, typed, Intent::read);
  Root root = *scope.owner(folder);
  root.path = folder;
  return root;
}

struct MapOptions {
  BANYAN_OPTION(Strings, focus, "Paths or symbols to rank first");
  BANYAN_OPTION(std::int64_t, budget, "Bytes; default 8000", .minimum = smallest_map_budget) = 8000;
};
BOOST_DESCRIBE_STRUCT(MapOptions, (), (focus, budget));

struct ShownMap : RepoMap {
  std::string root;

  const std::string& map() const { return text; }
};
BOOST_DESCRIBE_STRUCT(ShownMap, (),
                      (root, map, files, files_shown, symbols, symbols_shown, unparsed, nested, skipped,
                       unmatched_focus));

ShownMap shown_map(Request& request, const std::string& typed_root, const MapOptions& given, std::size_t largest_budget,
                   Timestamp deadline) {
  const Boundary boundary = boundary_to_search(request);
  const Root root = root_to_map(request, boundary.scope(), typed_root);
  const bool is_whole = root.path == boundary.scope().root(root.name).path;
  const std::string label = is_whole ? root.name + ':' : boundary.scope().label(root.path) + '/';
  const auto budget = static_cast<std::size_t>(given.budget);
  const Ctags ctags = request.services().symbols.ctags(request.session()->sandbox_policy());
  const RepoMap map = map_root(request.services().symbols, {boundary, ctags, deadline, request.stop()}, root,
                               {label, requested_focus(given.focus, boundary, root), std::min(budget, largest_budget)});
  if (budget > largest_budget && map.files_shown + map.symbols_shown < map.files + map.symbols) {
    request.notice(fmt::format("The budget is limited to {} bytes.", largest_budget));
  }
  return {map, root.name};
}

struct RepoMapArguments {
  BANYAN_OPTION(std::string, root, "Or root:dir. Default: the active project");
  MapOptions options;
};
BOOST_DESCRIBE_STRUCT(RepoMapArguments, (), (root, options));

ShownMap repo_map_tool(Request& request, const RepoMapArguments& given) {
  return shown_map(request, given.root, given.options, 1'000'000, now() + parsing_patience_ms);
}

struct MapArguments {
  BANYAN_OPTIONAL_POSITIONAL(std::string, root, "A root, or a folder as root:dir. Default: the active project");
  MapOptions options;
  BANYAN_OPTION(bool, wait, "Parse every file first, however long it takes");
};
BOOST_DESCRIBE_STRUCT(MapArguments, (), (root, options, wait));

ShownMap map_command(Request& request, const MapArguments& given) {
  return shown_map(request, given.root, given.options, 16'000'000,
                   given.wait ? std::numeric_limits<Timestamp>::max() : now() + parsing_patience_ms);
}

}  // namespace

Operations symbol_tools() {
  return {
      {.name = "find_definition",
       .door = Door::tool,
       .summary = "Find where a symbol is defined, in all roots.",
       .handler = handler_of<find_definition_tool, &DefinitionPage::text>},
      {.name = "repo_map",
       .door = Door::tool,
       .summary = "Outline a root's most referenced symbols.",
       .handler = handler_of<repo_map_tool, &ShownMap::text>},
      {.name = "map",
       .summary = "Outline a root's most referenced symbols",
       .handler = handler_of<map_command, &ShownMap::text>},
  };
}

}  // namespace banyan
