#include "tty/markdown_stream.h"

#include <algorithm>
#include <utility>

#include "base/markdown.h"
#include "base/text.h"

namespace banyan {
namespace {

// The open block is parsed anew with each piece, so a longer one is cut in two.
constexpr std::size_t longest_open_block = 32 << 10;

std::size_t start_of_line(std::string_view text, std::size_t line) {
  std::size_t start = 0;
  for (; line > 0; --line) start = text.find('\n', start) + 1;
  return start;
}

}  // namespace

StyledLines MarkdownStream::add(std::string_view piece, std::size_t columns) {
  if (handed_out_ == 0) columns_ = columns;
  source_ += piece;
  if (piece.find('\n') == std::string_view::npos) return {};
  const std::size_t whole = source_.rfind('\n') + 1;
  // First, since the parser would end a line at a lone carriage return.
  source_.replace(0, whole, printable(std::string_view(source_).substr(0, whole)));
  return settle();
}

StyledLines MarkdownStream::settle() {
  const std::size_t whole = source_.rfind('\n') + 1;
  const auto blocks = render_markdown(std::string_view(source_).substr(0, whole), columns_);
  if (blocks.empty()) return {};
  const RenderedBlock& open = blocks.back();
  const std::size_t start = start_of_line(source_, open.first_line);
  const bool too_long = whole - start > longest_open_block;
  const std::size_t settled = too_long ? open.lines.size() : open.settled;
  StyledLines lines = news_in(blocks, settled);
  if (blocks.size() > 1) needs_gap_ = true;
  handed_out_ = blocks.size() > 1 ? settled : std::max(handed_out_, settled);
  if (too_long) {
    const std::size_t opener_end = source_.find('\n', start) + 1;
    CodeFence fence;
    for (const std::string_view line : split(std::string_view(source_).substr(start, whole - start), '\n')) {
      fence.take(line);
    }
    source_.replace(0, whole, fence.is_open() ? source_.substr(start, opener_end - start) : "");
    handed_out_ = 0;
    needs_gap_ = false;
  } else {
    source_.erase(0, start);
  }
  return lines;
}

StyledLines MarkdownStream::news_in(const std::vector<RenderedBlock>& blocks, std::size_t of_last) const {
  StyledLines lines;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const StyledLines& all = blocks[i].lines;
    const std::size_t from = i == 0 ? handed_out_ : 0;
    const std::size_t to = std::min(all.size(), i + 1 == blocks.size() ? of_last : all.size());
    if (from >= to) continue;
    if (from == 0 && (i > 0 || needs_gap_)) lines.emplace_back();
    lines.insert(lines.end(), all.begin() + from, all.begin() + to);
  }
  return lines;
}

StyledLines MarkdownStream::preview() const {
  return source_.empty() ? StyledLines() : news_in(render_markdown(printable(source_), columns_), SIZE_MAX);
}

StyledLines MarkdownStream::finish() {
  StyledLines lines = preview();
  *this = {};
  return lines;
}

}  // namespace banyan
