#include "files/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "files/charset.h"
#include "files/encoding.h"

namespace banyan {
namespace {

constexpr std::size_t reading_chunk_size = 64 << 10;
constexpr std::size_t line_number_size = 8;
constexpr std::uint64_t most_bytes_to_count_lines_in = 256'000'000;

/// Goes through a file's lines, a chunk at a time. A declared encoding, and UTF-16, arrive as UTF-8.
class LineCursor {
 public:
  LineCursor(const Fd& file, std::string_view declared, std::stop_token stop) : file_(file), stop_(std::move(stop)) {
    start_ = examine_start(read_chunk(), declared);
    if (!start_.binary && !start_.charset.empty()) charset_.emplace(start_.charset);
    offset_ = start_.bom_size;
    at_end();
    separator_ = line_separator(rest_);
  }

  const FileStart& start() const { return start_; }
  std::uint64_t offset() const { return offset_; }

  bool at_end() {
    for (bool more = true; more && rest_.empty(); rest_ = chunk_) {
      throw_if_stopped(stop_);
      chunk_ = read_chunk();
      more = !chunk_.empty();
      offset_ += chunk_.size();
      if (charset_) chunk_ = charset_->decode_piece(chunk_);
    }
    return rest_.empty();
  }

  /// Passes one line, adding at most `most` of its bytes after the first `skip` to `content`. Returns its line end.
  std::string_view pass_line(std::uint64_t skip, std::size_t most, std::string& content) {
    std::uint64_t available = 0;
    char last = 0;
    while (!at_end()) {
      const std::string_view piece = rest_.substr(0, rest_.find(separator_));
      const std::size_t skipped = std::min<std::uint64_t>(skip, piece.size());
      skip -= skipped;
      available += piece.size() - skipped;
      if (content.size() < most) content += piece.substr(skipped, most - content.size());
      if (!piece.empty()) last = piece.back();
      rest_.remove_prefix(piece.size());
      if (rest_.empty()) continue;

      rest_.remove_prefix(1);
      if (separator_ == '\r') return "\r";
      if (last != '\r') return "\n";
      if (!content.empty() && content.size() == available) content.pop_back();
      return "\r\n";
    }
    return {};
  }

  /// Returns how many there were.
  std::uint64_t skip_lines(std::uint64_t count) {
    std::string nothing;
    std::uint64_t skipped = 0;
    for (; skipped < count && !at_end(); ++skipped) pass_line(0, 0, nothing);
    return skipped;
  }

 private:
  std::string read_chunk() const {
    std::string bytes(reading_chunk_size, '\0');
    bytes.resize(read_at(file_, offset_, bytes));
    return bytes;
  }

  const Fd& file_;
  std::stop_token stop_;
  FileStart start_;
  std::optional<Charset> charset_;
  std::uint64_t offset_ = 0;
  std::string chunk_;
  std::string_view rest_;
  char separator_ = '\n';
};

}  // namespace

Page read_page(const Location& file, const WantedPage& request, const std::stop_token& stop) {
  const Fd input = file.open_file();
  LineCursor cursor(input, request.encoding, stop);
  Page page{.size = status_of(input).size};
  if (const std::string& charset = cursor.start().charset; !charset.empty()) {
    page.encoding = charset.starts_with("UTF-16") ? "UTF-16" : charset;
  }
  if (cursor.start().binary) {
    page.encoding = "binary";
    return page;
  }

  const std::uint64_t skipped = cursor.skip_lines(std::max<std::uint64_t>(request.first_line, 1) - 1);
  for (std::size_t used = 0; page.lines.size() < request.line_count && used < request.page_bytes && !cursor.at_end();) {
    const bool entered = page.lines.empty() && request.column > 0;
    const std::uint64_t skip = entered ? request.column - 1 : 0;
    const std::size_t most = entered ? request.page_bytes : request.line_bytes;
    std::string bytes;
    PageLine line{.end = cursor.pass_line(skip, most + 1, bytes)};
    const std::string_view shown = utf8_prefix(bytes, most);
    if (shown.size() < bytes.size()) line.next_column = skip + shown.size() + 1;
    line.text = decode_line(shown);
    if (line.text.size() != shown.size() && cursor.start().charset.empty()) page.encoding = windows_1252;
    used += line.text.size() + line_number_size;
    page.lines.push_back(std::move(line));
  }
  page.more = !cursor.at_end();
  if (page.size <= cursor.offset() + most_bytes_to_count_lines_in) {
    page.total_lines = skipped + page.lines.size() + cursor.skip_lines(std::numeric_limits<std::uint64_t>::max());
  }
  return page;
}

std::string read_text(const Location& file, std::uint64_t first_line, std::optional<std::uint64_t> line_count,
                      std::string_view declared_encoding) {
  constexpr std::size_t limit = 32'000'000;
  const Fd input = file.open_file();
  LineCursor cursor(input, declared_encoding, {});
  if (cursor.start().binary) {
    throw Error(ErrorKind::refused, file.label() + " is a binary file", "Examine it with a command.");
  }
  cursor.skip_lines(std::max<std::uint64_t>(first_line, 1) - 1);
  std::string text;
  for (std::uint64_t count = 0; count != line_count && !cursor.at_end(); ++count) {
    std::string bytes;
    const std::string_view end = cursor.pass_line(0, limit + 1, bytes);
    text.append(decode_line(bytes)).append(end);
    if (text.size() > limit) {
      throw Error(ErrorKind::refused,
                  fmt::format("that part of {} is over the limit of {}", file.label(), human_size(limit)),
                  "Ask for fewer lines.");
    }
  }
  return text;
}

}  // namespace banyan
