#include "rpc/message_outline.h"

#include <algorithm>

#include "base/error.h"

namespace banyan {
namespace {

constexpr std::size_t longest_outlined_string = 1024;
constexpr std::size_t longest_outline = 16 << 10;

}  // namespace

void MessageOutline::add(std::string_view piece) {
  for (const char byte : piece) {
    if (!string_.empty()) {
      add_in_string(byte);
    } else if (byte == '"') {
      string_ = byte;
    } else if (byte == '{' || byte == '[') {
      keep(depth_ == 0 ? std::string_view(&byte, 1) : "null");
      deepest_ = std::max(deepest_, ++depth_);
      ++values_;
    } else if (byte != ' ') {
      keep({&byte, 1});
      if (byte == ',') ++values_;
      if ((byte == '}' || byte == ']') && depth_ > 0) --depth_;
    }
  }
}

void MessageOutline::add_in_string(char byte) {
  if (string_.size() <= longest_outlined_string) string_ += byte;
  const bool ends = byte == '"' && !escaped_;
  escaped_ = byte == '\\' && !escaped_;
  if (!ends) return;
  keep(string_.size() <= longest_outlined_string ? std::string_view(string_) : "null");
  string_.clear();
}

void MessageOutline::keep(std::string_view bytes) {
  if (depth_ <= 1 && text_.size() < longest_outline) text_ += bytes;
}

json::value MessageOutline::envelope() const try { return parse_json(text_); } catch (const Error&) {
  return nullptr;
}

}  // namespace banyan
