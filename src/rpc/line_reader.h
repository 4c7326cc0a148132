#pragma once

#include <optional>
#include <string>

#include "os/fd.h"
#include "rpc/message_outline.h"

namespace banyan {

/// Cuts a stream into lines, in bounded memory.
class LineReader {
 public:
  struct Line {
    std::string text;
    std::optional<MessageOutline> too_long;  // then `text` is empty
  };

  /// Raising `stop` ends the input.
  LineReader(int fd, const Wakeup& stop, std::size_t limit) : fd_(fd), stop_(stop), limit_(limit) {}

  std::optional<Line> next();

  /// The next `size` bytes, whatever they are.
  std::string take(std::size_t size);

 private:
  /// False at the end of the input.
  bool fill();

  int fd_;
  const Wakeup& stop_;
  std::size_t limit_;
  std::string buffer_;
  std::size_t start_ = 0;  // of the bytes in `buffer_` that are not yet handed out
};

}  // namespace banyan
