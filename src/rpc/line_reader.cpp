#include "rpc/line_reader.h"

#include <algorithm>

namespace banyan {

std::optional<LineReader::Line> LineReader::next() {
  Line line;
  for (;;) {
    const auto end = std::min(buffer_.find('\n', start_), buffer_.size());
    line.too_long = line.too_long || line.text.size() + end - start_ > limit_;
    if (line.too_long) {
      line.text.clear();
    } else {
      line.text.append(buffer_, start_, end - start_);
    }
    if (end < buffer_.size()) {
      start_ = end + 1;
      return line;
    }
    if (!fill()) return line.text.empty() && !line.too_long ? std::nullopt : std::optional(std::move(line));
  }
}

std::string LineReader::take(std::size_t size) {
  std::string bytes;
  while (bytes.size() < size && (start_ < buffer_.size() || fill())) {
    const std::string_view piece = std::string_view(buffer_).substr(start_, size - bytes.size());
    start_ += piece.size();
    bytes += piece;
  }
  return bytes;
}

bool LineReader::fill() {
  start_ = 0;
  buffer_.resize(65536);
  buffer_.resize(wait_readable({stop_.fd(), fd_}) == 1 ? read_some(fd_, buffer_) : 0);
  return !buffer_.empty();
}

}  // namespace banyan
