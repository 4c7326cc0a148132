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
    start_ = 0;
    buffer_.resize(65536);
    buffer_.resize(wait_readable({stop_.fd(), fd_}) == 1 ? read_some(fd_, buffer_) : 0);
    if (buffer_.empty()) return line.text.empty() && !line.too_long ? std::nullopt : std::optional(std::move(line));
  }
}

}  // namespace banyan
