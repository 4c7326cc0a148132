// `find_references` and `banyan references`.
#include <fmt/format.h>

#include "api/tools/paging.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "deps/graph.h"
#include "index/text/search.h"
#include "session/session.h"
#include "symbols/usages.h"

namespace banyan {

BOOST_DESCRIBE_ENUM(UseKind, definition, import, use);

namespace {

struct ShownReference {
  std::string path;
  std::size_t line;
  UseKind kind;
  std::optional<std::string> alias;
  std::optional<std::string> within;
  bool test;
  bool unrelated;
  Omittable<std::string> text;
};
BOOST_DESCRIBE_STRUCT(ShownReference, (), (path, line, kind, alias, within, test, unrelated, text));

struct ReferencePage {
  std::vector<ShownReference> references;
  std::size_t total;
  std::size_t mentions;
  std::size_t bare_names;
  std::size_t unparsed;
  Strings skipped;
  std::optional<std::size_t> next_offset;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ReferencePage, (), (references, total, mentions, bare_names, unparsed, skipped, next_offset));

/// As " import as load" or " in Cart.total".
std::string remark_on(const NameUse& use) {
  std::string remark = use.kind == UseKind::use ? "" : fmt::format(" {}", word_of(use.kind));
  if (!use.alias.empty()) remark += " as " + use.alias;
  if (!use.within.empty()) remark += fmt::format(" in {}", utf8_prefix(use.within, 100));
  return remark;
}

/// `web:a.ts:1 import; 7,9 in total`, or with the lines' texts a heading for each such group.
std::string file_uses_text(const FileUses& file) {
  std::string text = fmt::format("{}:{}:", file.root->name, file.path);
  for (auto use = file.uses.begin(); use != file.uses.end();) {
    const std::string remark = remark_on(*use);
    if (use != file.uses.begin()) text += file.texts.empty() ? "; " : " ";
    std::string lines;
    for (const auto first = use; use != file.uses.end() && remark_on(*use) == remark; ++use) {
      text += fmt::format("{}{}", use == first ? "" : ",", use->line);
      if (!file.texts.empty()) lines += fmt::format("\n    {}", file.texts.at(use->line));
    }
    text.append(remark).append(lines);
    if (!lines.empty() && use != file.uses.end()) text += "\n ";
  }
  return printable(valid_utf8(text)) + '\n';
}

std::string usages_text(const Usages& found, std::size_t offset, std::size_t shown) {
  std::string text = found.total == 0 ? "No references. Names match exactly.\n"
                                      : fmt::format("{} in {}, matched by name.\n", counted(found.total, "line"),
                                                    counted(found.file_count, "file"));
  for (const FileUses& file : found.page) {
    if (file.unrelated && (&file == found.page.data() || !(&file - 1)->unrelated)) {
      text += fmt::format("In projects that do not depend on {}:\n", join(found.defining_roots, " or "));
    }
    text += file_uses_text(file);
  }
  if (found.total > 0) text += page_footer(offset, shown, found.total, "lines");
  if (found.mentions > 0) text += fmt::format("[{} more in comments, strings or prose: use grep.]\n", found.mentions);
  if (found.bare_names > 0) {
    text += fmt::format("[{} more follow no dot: ask without the type.]\n", found.bare_names);
  }
  if (found.unparsed > 0) {
    text += fmt::format("[Definitions and functions are not marked in {} yet. Parsing goes on; ask again.]\n",
                        counted(found.unparsed, "file"));
  }
  return text;
}

ReferencePage reference_page(Request& request, const std::string& symbol, PageRange range, bool with_source) {
  const SymbolName name(symbol);
  const Boundary boundary = boundary_to_search(request);
  Services& services = request.services();
  const Ctags ctags = services.symbols.ctags(request.session()->sandbox_policy());
  const DependencyGraph graph = read_dependency_graph(boundary);
  const auto package_in = [&](const fs::path& folder) {
    const auto found = std::ranges::find_if(graph.packages, [&](const Package& package) {
      return package.kind == PackageKind::node && package.directory == folder;
    });
    return found != graph.packages.end() ? found->name : "";
  };
  const UsageSources sources{
      .search =
          [&](const TextPattern& pattern, Omissions& omissions) {
            return search_files(services.tables, services.text_index, boundary, {}, pattern, omissions, request.stop());
          },
      .can_depend = [&](const Root& user, const Root& definer) { return graph.can_depend(user.name, definer.name); },
      .package_in = package_in};
  const Usages found = find_usages(services.symbols, {boundary, ctags, now() + parsing_patience_ms, request.stop()},
                                   sources, name, range, with_source);

  std::vector<ShownReference> references;
  for (const FileUses& file : found.page) {
    const std::string label = file.root->name + ':' + file.path;
    for (const NameUse& use : file.uses) {
      references.push_back(
          {label, use.line, use.kind, unless_empty(use.alias), unless_empty(use.within), file.is_test, file.unrelated});
      if (with_source) references.back().text = file.texts.at(use.line);
    }
  }
  const std::size_t shown = references.size();
  return {std::move(references),
          found.total,
          found.mentions,
          found.bare_names,
          found.unparsed,
          found.omissions.summary(),
          next_page_offset(range.offset + shown, found.total),
          usages_text(found, range.offset, shown)};
}

struct ReferenceToolArguments {
  BANYAN_REQUIRED(std::string, symbol, "As total or Cart.total");
  BANYAN_OPTION(bool, source, "Show each line's text");
  PagingArguments page;
};
BOOST_DESCRIBE_STRUCT(ReferenceToolArguments, (), (symbol, source, page));

ReferencePage with_omissions_stated(Request& request, ReferencePage page) {
  for (const std::string& omission : page.skipped) request.notice(omission);
  return page;
}

ReferencePage find_references_tool(Request& request, const ReferenceToolArguments& given) {
  const std::int64_t usual_limit = given.source ? 100 : 400;
  PageRange range = page_range(given.page.offset, given.page.limit.value_or(usual_limit), 3 * usual_limit);
  while (true) {
    ReferencePage page = reference_page(request, given.symbol, range, given.source);
    if (page.text.size() <= largest_result_page || page.references.size() <= 1) {
      return with_omissions_stated(request, std::move(page));
    }
    // A page is regrouped by project, so it cannot simply be cut short.
    range.limit = page.references.size() / 2;
  }
}

struct ReferencesArguments {
  BANYAN_POSITIONAL(std::string, symbol, "As total or Cart.total");
  BANYAN_OPTION(bool, source, "Show each line's text");
  BANYAN_OPTION(std::int64_t, offset, "Lines to skip; 50,000 are printed at a time");
};
BOOST_DESCRIBE_STRUCT(ReferencesArguments, (), (symbol, source, offset));

ReferencePage references_command(Request& request, const ReferencesArguments& given) {
  const PageRange range{static_cast<std::size_t>(given.offset), 50'000};
  return with_omissions_stated(request, reference_page(request, given.symbol, range, given.source));
}

}  // namespace

Operations reference_tools() {
  return {
      {.name = "find_references",
       .door = Door::tool,
       .summary = "Find who uses a symbol in all roots, before you change it: root:path:lines with the enclosing "
                  "function. Matches by name, follows renaming imports, skips comments and strings.",
       .handler = handler_of<find_references_tool, &ReferencePage::text>},
      {.name = "references",
       .summary = "List the uses of a symbol in all roots",
       .handler = handler_of<references_command, &ReferencePage::text>},
  };
}

}  // namespace banyan
