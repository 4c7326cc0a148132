#include "commands/output_log.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {

void OutputLog::append(std::string_view bytes) {
  total_ += bytes.size();
  const auto for_head = bytes.substr(0, head_limit - head_.size());
  head_ += for_head;
  tail_ += bytes.substr(for_head.size());
  if (tail_.size() > tail_limit) tail_.erase(0, tail_.size() - tail_limit);
}

std::string OutputLog::text() const {
  if (total_ == head_.size() + tail_.size()) return valid_utf8(head_ + tail_);
  // Cut between lines where one ends nearby, and else between characters.
  constexpr std::size_t nearby = 512;
  std::string_view head = utf8_prefix(head_, head_limit - 1);
  if (const auto end = head.rfind('\n'); end != std::string_view::npos && head.size() - end < nearby) {
    head = head.substr(0, end + 1);
  }
  std::string_view tail = tail_;
  if (const auto end = tail.find('\n'); end < nearby) tail.remove_prefix(end + 1);
  for (int skipped = 0; skipped < 3 && (tail.front() & 0xC0) == 0x80; ++skipped) tail.remove_prefix(1);
  return fmt::format("{}{}[output truncated: {} left out]\n{}", valid_utf8(head), head.ends_with('\n') ? "" : "\n",
                     human_size(total_ - head.size() - tail.size()), valid_utf8(tail));
}

}  // namespace banyan
