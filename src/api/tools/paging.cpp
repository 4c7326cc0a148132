#include "api/tools/paging.h"

#include <fmt/format.h>

#include "base/text.h"
#include "files/encoding.h"

namespace banyan {
namespace {

constexpr std::size_t text_page_bytes = 30'000;
constexpr std::size_t text_page_line_bytes = 2000;

}  // namespace

TextPage text_page(std::string_view text, const PagingArguments& wanted) {
  const auto lines = split(text, '\n');
  const auto offset = static_cast<std::size_t>(wanted.offset);
  const auto limit = static_cast<std::size_t>(wanted.limit.value_or(2000));
  std::string page;
  std::size_t next = offset;
  for (; next < lines.size() && next - offset < limit && page.size() < text_page_bytes; ++next) {
    const std::string_view shown = utf8_prefix(lines[next], text_page_line_bytes);
    page += decode_line(shown);
    if (shown.size() < lines[next].size()) page += fmt::format("… [a line of {}]", human_size(lines[next].size()));
    page += '\n';
  }
  std::string footer;
  if (next < lines.size()) {
    footer =
        fmt::format("[Showing lines {}-{} of {}. Continue with offset {}.]\n", offset + 1, next, lines.size(), next);
  } else if (offset > 0 && page.empty()) {
    footer = fmt::format("[Offset {} is past the end: the result has {}.]\n", offset, counted(lines.size(), "line"));
  }
  return {page, lines.size(), next_page_offset(next, lines.size()), page + footer};
}

}  // namespace banyan
