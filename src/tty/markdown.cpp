#include "tty/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "base/text.h"

namespace banyan {
namespace {

constexpr int deepest_markup = 32;  // past it, text is shown without its markup
constexpr std::size_t narrowest_text = 20;
constexpr std::size_t narrowest_column = 8;
constexpr std::size_t column_gap = 3;

using MarkdownTree = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

MarkdownTree parse_markdown(std::string_view source) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE), cmark_parser_free);
  for (const char* name : {"table", "strikethrough"}) {
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser.get(), source.data(), source.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

std::vector<cmark_node*> children_of(cmark_node* node) {
  std::vector<cmark_node*> children;
  for (auto* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child)) {
    children.push_back(child);
  }
  return children;
}

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

std::string bare_text(cmark_node* node) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(node), cmark_iter_free);
  std::string text;
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* each = cmark_iter_get_node(walk.get());
    text += cmark_node_get_type(each) == CMARK_NODE_SOFTBREAK ? "\n" : or_empty(cmark_node_get_literal(each));
  }
  return text;
}

void add_inlines(StyledLines& lines, cmark_node* parent, Style style, int depth) {
  if (depth > deepest_markup) return void(lines.back().add(bare_text(parent), style));
  for (cmark_node* node : children_of(parent)) {
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_SOFTBREAK:
      case CMARK_NODE_LINEBREAK:
        lines.emplace_back();
        break;
      case CMARK_NODE_TEXT:
      case CMARK_NODE_HTML_INLINE:
        lines.back().add(or_empty(cmark_node_get_literal(node)), style);
        break;
      case CMARK_NODE_CODE:
        lines.back().add(or_empty(cmark_node_get_literal(node)), style | Style::cyan);
        break;
      case CMARK_NODE_EMPH:
        add_inlines(lines, node, style | Style::italic, depth + 1);
        break;
      case CMARK_NODE_STRONG:
        add_inlines(lines, node, style | Style::bold, depth + 1);
        break;
      case CMARK_NODE_LINK:
      case CMARK_NODE_IMAGE:
        add_inlines(lines, node, style | Style::underlined, depth + 1);
        // A link never hides where it leads.
        if (const std::string_view url = or_empty(cmark_node_get_url(node)); url != bare_text(node)) {
          lines.back().add(fmt::format(" ({})", url), Style::dim);
        }
        break;
      default:
        add_inlines(lines, node, style | Style::struck, depth + 1);
    }
  }
}

StyledLines wrapped_inlines(cmark_node* node, Style style, std::size_t columns) {
  StyledLines unwrapped(1);
  add_inlines(unwrapped, node, style, 0);
  StyledLines lines;
  for (const StyledLine& line : unwrapped) append_lines(lines, line.wrapped(columns));
  return lines;
}

StyledLines code_lines(cmark_node* node) {
  const bool is_diff = or_empty(cmark_node_get_fence_info(node)) == "diff";
  StyledLines lines;
  for (const std::string_view line : split(or_empty(cmark_node_get_literal(node)), '\n')) {
    Style style = is_diff ? Style::plain : Style::cyan;
    if (is_diff && line.starts_with('+')) style = Style::green;
    if (is_diff && line.starts_with('-')) style = Style::red;
    lines.emplace_back(line, style);
  }
  return lines;
}

using TableCells = std::vector<std::vector<StyledLine>>;

/// For a table with too many columns: each row as lines of "heading: value".
StyledLines table_as_records(const TableCells& cells, std::size_t columns) {
  StyledLines lines;
  for (std::size_t row = std::min<std::size_t>(1, cells.size() - 1); row < cells.size(); ++row) {
    if (!lines.empty()) lines.emplace_back();
    for (std::size_t column = 0; column < cells[row].size(); ++column) {
      append_lines(lines, StyledLine(cells[0][column]).add(": ").add(cells[row][column]).wrapped(columns));
    }
  }
  return lines;
}

StyledLines table_row(const std::vector<StyledLine>& cells, const std::vector<std::size_t>& widths,
                      const std::uint8_t* alignments) {
  std::vector<StyledLines> parts(cells.size());
  for (std::size_t column = 0; column < cells.size(); ++column) {
    for (const StyledLine& line : cells[column].wrapped(widths[column])) {
      append_lines(parts[column], line.rows(widths[column]));
    }
  }
  StyledLines lines(std::ranges::max_element(parts, {}, &StyledLines::size)->size());
  for (std::size_t column = 0; column < cells.size(); ++column) {
    parts[column].resize(lines.size());
    for (std::size_t row = 0; row < lines.size(); ++row) {
      const StyledLine& part = parts[column][row];
      const std::size_t spare = widths[column] - std::min(widths[column], part.width());
      std::size_t before = alignments[column] == 'r' ? spare : 0;
      if (alignments[column] == 'c') before = spare / 2;
      lines[row].add(std::string(before, ' ')).add(part);
      if (column + 1 < cells.size()) lines[row].add(std::string(spare - before, ' ')).add(" │ ", Style::dim);
    }
  }
  return lines;
}

StyledLine table_rule(const std::vector<std::size_t>& widths) {
  StyledLine rule;
  for (const std::size_t width : widths)
    rule.add(fmt::format("{}{:─<{}}", rule.empty() ? "" : "─┼─", "", width), Style::dim);
  return rule;
}

StyledLines table_lines(cmark_node* node, std::size_t columns) {
  std::vector<std::size_t> widths(cmark_gfm_extensions_get_table_columns(node), 1);
  TableCells cells;
  for (cmark_node* row : children_of(node)) {
    const Style style = cells.empty() ? Style::bold : Style::plain;
    auto& shown = cells.emplace_back();
    for (cmark_node* cell : children_of(row)) shown.push_back(wrapped_inlines(cell, style, SIZE_MAX).front());
    shown.resize(widths.size());
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], std::min(shown[i].width(), columns));
  }
  if (cells.empty() || widths.empty()) return {};
  const std::size_t natural = std::reduce(widths.begin(), widths.end()) + column_gap * (widths.size() - 1);
  for (std::size_t needed = natural; needed > columns; --needed) {
    if (--*std::ranges::max_element(widths) < narrowest_column) return table_as_records(cells, columns);
  }
  StyledLines lines;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    // Rows of several lines run together without a rule.
    if (row == 1 || (row > 1 && natural > columns)) lines.push_back(table_rule(widths));
    append_lines(lines, table_row(cells[row], widths, cmark_gfm_extensions_get_table_alignments(node)));
  }
  return lines;
}

void add_block(RenderedBlock& whole, const RenderedBlock& part) {
  whole.settled = whole.lines.size() + part.settled;
  append_lines(whole.lines, part.lines);
}

RenderedBlock render_block(cmark_node* node, std::size_t columns, int depth);

/// The blocks of a quote or of a list's item.
RenderedBlock render_inside(cmark_node* parent, const StyledLine& first, const StyledLine& rest, std::size_t columns,
                            int depth) {
  const std::size_t inner = std::max(columns, narrowest_text + first.width()) - first.width();
  RenderedBlock whole;
  for (cmark_node* node : children_of(parent)) {
    if (!whole.lines.empty() && cmark_node_get_type(node) == CMARK_NODE_PARAGRAPH) whole.lines.emplace_back();
    add_block(whole, render_block(node, inner, depth + 1));
  }
  if (whole.lines.empty()) whole.lines.emplace_back();
  whole.lines = prefixed(whole.lines, first, rest);
  return whole;
}

/// Always tight, since only a later item can tell that a list is loose.
RenderedBlock render_list(cmark_node* list, std::size_t columns, int depth) {
  const bool ordered = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
  int number = cmark_node_get_list_start(list);
  RenderedBlock whole;
  for (cmark_node* item : children_of(list)) {
    const std::string mark = ordered ? fmt::format("{}. ", number++) : "- ";
    add_block(whole, render_inside(item, {mark}, {std::string(mark.size(), ' ')}, columns, depth));
  }
  return whole;
}

RenderedBlock render_block(cmark_node* node, std::size_t columns, int depth) {
  if (depth > deepest_markup) return {styled_lines(bare_text(node))};
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_PARAGRAPH:
      return {wrapped_inlines(node, Style::plain, columns)};
    case CMARK_NODE_HEADING:
      return {wrapped_inlines(
          node, cmark_node_get_heading_level(node) == 1 ? Style::bold | Style::underlined : Style::bold, columns)};
    case CMARK_NODE_CODE_BLOCK: {
      RenderedBlock code{code_lines(node)};
      code.settled = code.lines.size();
      return code;
    }
    case CMARK_NODE_HTML_BLOCK:
      return {hanging({}, styled_lines(or_empty(cmark_node_get_literal(node))), columns)};
    case CMARK_NODE_THEMATIC_BREAK:
      return {StyledLines{StyledLine(fmt::format("{:─<{}}", "", std::min<std::size_t>(columns, 40)), Style::dim)}};
    case CMARK_NODE_BLOCK_QUOTE:
      return render_inside(node, {"│ ", Style::dim}, {"│ ", Style::dim}, columns, depth);
    case CMARK_NODE_LIST:
      return render_list(node, columns, depth);
    default:
      return {table_lines(node, columns)};
  }
}

/// The parser keeps no trace of a link's definition, which may well come after the link was shown.
void add_uncovered(std::vector<RenderedBlock>& blocks, const std::vector<std::string_view>& source, std::size_t from,
                   std::size_t to) {
  RenderedBlock definitions{.first_line = from};
  for (std::size_t line = from; line < std::min(to, source.size()); ++line) {
    if (source[line].starts_with('[')) definitions.lines.emplace_back(trim(source[line]), Style::dim);
  }
  if (!definitions.lines.empty()) blocks.push_back(std::move(definitions));
}

}  // namespace

std::vector<RenderedBlock> render_markdown(std::string_view source, std::size_t columns) {
  const MarkdownTree document = parse_markdown(source);
  const std::vector<std::string_view> source_lines = split(source, '\n');
  std::vector<RenderedBlock> blocks;
  std::size_t covered = 0;
  for (cmark_node* node : children_of(document.get())) {
    const std::size_t first = std::max(cmark_node_get_start_line(node), 1) - 1;
    add_uncovered(blocks, source_lines, covered, first);
    covered = std::max<std::size_t>(cmark_node_get_end_line(node), first + 1);
    blocks.push_back(render_block(node, std::max(columns, narrowest_text), 0));
    blocks.back().first_line = first;
  }
  add_uncovered(blocks, source_lines, covered, source_lines.size());
  return blocks;
}

}  // namespace banyan
