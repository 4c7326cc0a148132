#include "tty/keys.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::string_view paste_start = "\033[200~";
constexpr std::string_view paste_end = "\033[201~";

std::optional<Keystroke> key_for(const std::string& bytes) {
  using enum Keystroke::Kind;
  static const std::map<std::string, Keystroke::Kind> named{{"\r", enter},
                                                            {"\n", line_break},
                                                            {"\033\r", line_break},
                                                            {"\033\n", line_break},
                                                            {"\033[13;2u", line_break},
                                                            {"\033[27;2;13~", line_break},
                                                            {"\t", tab},
                                                            {"\033[Z", back_tab},
                                                            {"\033[A", up},
                                                            {"\033OA", up},
                                                            {"\033[B", down},
                                                            {"\033OB", down},
                                                            {"\033", escape},
                                                            {"\x04", end_of_input},
                                                            {"\x16", clipboard},
                                                            {"\x10", up},
                                                            {"\x0e", down},
                                                            {"\x0c", redraw},
                                                            {"\x13", send_now},
                                                            {"\x1a", suspend},
                                                            {"\033[I", focus_gained},
                                                            {"\033[O", focus_lost}};
  // Terminals spell these in several ways. `LineEditor` binds the spellings on the right.
  static const std::map<std::string, std::string> spellings{
      {"\033[C", "\033[C"},       {"\033OC", "\033[C"},       {"\033[D", "\033[D"},       {"\033OD", "\033[D"},
      {"\033[H", "\033[H"},       {"\033OH", "\033[H"},       {"\033[1~", "\033[H"},      {"\033[7~", "\033[H"},
      {"\033[F", "\033[F"},       {"\033OF", "\033[F"},       {"\033[4~", "\033[F"},      {"\033[8~", "\033[F"},
      {"\033[1;5C", "\033[1;5C"}, {"\033[1;3C", "\033[1;5C"}, {"\033[1;5D", "\033[1;5D"}, {"\033[1;3D", "\033[1;5D"},
      {"\033[3~", "\033[3~"}};
  if (const auto found = named.find(bytes); found != named.end()) return Keystroke{found->second, bytes};
  if (const auto found = spellings.find(bytes); found != spellings.end()) return Keystroke{editing, found->second};
  if (bytes.starts_with("\033[") || bytes.starts_with("\033O")) return std::nullopt;
  return Keystroke{editing, valid_utf8(bytes)};
}

}  // namespace

std::optional<Keystroke> KeyDecoder::next(bool after_pause) {
  while (!bytes_.starts_with(paste_start)) {
    const std::size_t length = key_length(after_pause);
    if (length == 0) return std::nullopt;
    auto key = key_for(bytes_.substr(0, length));
    bytes_.erase(0, length);
    if (key) return key;
  }
  return next_paste();
}

std::optional<Keystroke> KeyDecoder::next_paste() {
  const std::size_t end = bytes_.find(paste_end, searched_);
  searched_ = end == std::string::npos ? bytes_.size() - paste_end.size() : 0;
  if (end == std::string::npos) return std::nullopt;
  std::string text;
  for (std::size_t i = paste_start.size(); i < end; ++i) {
    if (bytes_[i] != '\r' || bytes_[i + 1] != '\n') text += bytes_[i] == '\r' ? '\n' : bytes_[i];
  }
  bytes_.erase(0, end + paste_end.size());
  std::erase(text, '\0');
  return Keystroke{Keystroke::Kind::paste, valid_utf8(text)};
}

std::size_t KeyDecoder::key_length(bool after_pause) const {
  if (bytes_.empty()) return 0;
  const auto complete = [&](std::size_t length) { return length <= bytes_.size() ? length : 0; };
  const auto first = static_cast<unsigned char>(bytes_[0]);
  if (first >= 0xC0) return complete(2 + static_cast<int>(first >= 0xE0) + static_cast<int>(first >= 0xF0));
  if (first != 033) return 1;
  if (bytes_.size() == 1) return after_pause ? 1 : 0;
  if (bytes_[1] == 033 || static_cast<unsigned char>(bytes_[1]) >= 0x80) return 1;
  if (bytes_[1] == 'O') return complete(3);
  if (bytes_[1] != '[') return 2;
  const auto last = std::find_if(bytes_.begin() + 2, bytes_.end(), [](char byte) { return byte < ' ' || byte > '?'; });
  return complete(last - bytes_.begin() + 1);
}

}  // namespace banyan
