#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "scope/location.h"

namespace banyan {

struct WantedPage {
  std::uint64_t first_line = 1;
  std::uint64_t line_count = 2000;
  std::uint64_t column = 0;  // the byte, from 1, at which to enter the first line; it may then fill the page
  std::size_t line_bytes = 2000;
  std::size_t page_bytes = 48'000;
  std::string encoding;  // the file's `working-tree-encoding`, if it has one
};

struct PageLine {
  std::string text;               // UTF-8
  std::string_view end;           // as in the file
  std::uint64_t next_column = 0;  // where the rest begins, if the line was cut
};

struct Page {
  std::vector<PageLine> lines;
  bool more = false;                         // lines follow
  std::optional<std::uint64_t> total_lines;  // not counted far past the page
  std::uint64_t size = 0;
  std::string encoding = "UTF-8";  // or the declared one, "Windows-1252" if a line of the page is, "UTF-16" or "binary"
};

/// Memory is bounded by the page, whatever the size of the file or of its lines.
Page read_page(const Location& file, const WantedPage& request, const std::stop_token& stop = {});

/// Lines as UTF-8 with their own line ends and nothing cut, for a caller that may write them back.
/// Refuses a binary file, and more than 32 MB of text.
std::string read_text(const Location& file, std::uint64_t first_line = 1, std::optional<std::uint64_t> line_count = {},
                      std::string_view declared_encoding = {});

}  // namespace banyan
