#pragma once

#include "api/arguments.h"
#include "index/text/page.h"

namespace banyan {

BOOST_DESCRIBE_STRUCT(MatchingFile, (), (path, count));

struct PagingArguments {
  BANYAN_OPTION(std::optional<std::int64_t>, limit, "", .minimum = 1);
  BANYAN_OPTION(std::int64_t, offset, "");
};
BOOST_DESCRIBE_STRUCT(PagingArguments, (), (limit, offset));

inline PageRange page_range(std::int64_t offset, std::int64_t limit, std::int64_t largest_limit) {
  return {static_cast<std::size_t>(offset), static_cast<std::size_t>(std::min(limit, largest_limit))};
}

/// Nothing if the page that ends at `end` is the last.
inline std::optional<std::size_t> next_page_offset(std::size_t end, std::size_t total) {
  return end < total ? std::optional(end) : std::nullopt;
}

struct TextPage {
  std::string text;
  std::size_t total_lines;
  std::optional<std::size_t> next_offset;
  std::string with_footer;  // which gives the total, if lines are left out
};
BOOST_DESCRIBE_STRUCT(TextPage, (), (text, total_lines, next_offset));

/// As many lines as the limit and a tool result's size allow.
TextPage text_page(std::string_view text, const PagingArguments& wanted);

}  // namespace banyan
