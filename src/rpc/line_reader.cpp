#include "rpc/line_reader.h"

#include <algorithm>
#include <utility>

namespace banyan {

std::optional<LineReader::Line> LineReader::next() {
  Line line;
  for (;;) {
    const auto end = std::min(buffer_.find('\n', start_), buffer_.size());
    const std::string_view piece = std::string_view(buffer_).substr(start_, end - start_);
    if (!line.too_long && line.text.size() + piece.size() > limit_) line.too_long.emplace(std::exchange(line.text, {}));
    if (line.too_long) {
      line.too_long->add(piece);
    } else {
      line.text += piece;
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
  // Most connections only ever carry a few small messages.
  buffer_.resize(std::clamp<std::size_t>(std::max(2 * buffer_.size(), buffer_.capacity()), 4096, 65536));
  buffer_.resize(wait_readable({stop_.fd(), fd_}) == 1 ? read_some(fd_, buffer_) : 0);
  return !buffer_.empty();
}

}  // namespace banyan
