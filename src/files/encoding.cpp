#include "files/encoding.h"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <iterator>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

// Bytes 0x80 to 0x9F; all others equal their code points. Unlike iconv, this gives the five unassigned bytes a
// character too, so that any line can be decoded and encoded again.
constexpr std::u32string_view windows_1252_block = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
static_assert(windows_1252_block.size() == 32);

bool in_windows_1252_block(char32_t value) { return value >= 0x80 && value < 0xA0; }

}  // namespace

FileStart examine_start(std::string_view bytes) {
  const bool utf32 = bytes.starts_with(std::string_view("\xFF\xFE\0\0", 4));
  if (bytes.starts_with("\xFF\xFE") && !utf32) return {Encoding::utf16_le, 2};
  if (bytes.starts_with("\xFE\xFF")) return {Encoding::utf16_be, 2};
  if (looks_binary(bytes)) return {Encoding::binary};
  return {Encoding::bytes, bytes.size() - without_bom(bytes).size()};
}

char line_separator(std::string_view text) {
  const std::string_view start = text.substr(0, 16384);
  const auto first_return = start.find('\r');
  const bool returns_alone = first_return != std::string_view::npos && start.find('\n') == std::string_view::npos &&
                             text.substr(first_return, 2) != "\r\n";
  return returns_alone ? '\r' : '\n';
}

bool is_utf8(std::string_view bytes) { return utf8::is_valid(bytes.begin(), bytes.end()); }

std::string decode_line(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  std::string text;
  for (const unsigned char byte : bytes) {
    utf8::append(in_windows_1252_block(byte) ? windows_1252_block[byte - 0x80] : byte, std::back_inserter(text));
  }
  return text;
}

std::string to_windows_1252(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string bytes;
  for (auto at = valid.begin(); at != valid.end();) {
    const auto start = at;
    const char32_t character = utf8::next(at, valid.end());
    if (const auto index = windows_1252_block.find(character); index != std::u32string_view::npos) {
      bytes += static_cast<char>(0x80 + index);
    } else if (character < 0x100 && !in_windows_1252_block(character)) {
      bytes += static_cast<char>(character);
    } else {
      throw Error(ErrorKind::refused,
                  fmt::format("the file is Windows-1252, which has no character {}", std::string(start, at)),
                  "Use an escape for it, or convert the file to UTF-8 first, with iconv for instance.");
    }
  }
  return bytes;
}

std::string from_utf16(std::string_view bytes, Encoding encoding) {
  const std::size_t high = encoding == Encoding::utf16_le ? 1 : 0;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return U'\uFFFD';
    return static_cast<unsigned char>(bytes[at + high]) << 8 | static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t character = unit_at(at);
    if ((character & 0xFC00) == 0xD800 && (unit_at(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      character = 0x10000 + ((character & 0x3FF) << 10 | (unit_at(at) & 0x3FF));
    } else if ((character & 0xF800) == 0xD800) {
      character = U'\uFFFD';
    }
    utf8::append(character, std::back_inserter(text));
  }
  return text;
}

std::string to_utf16(std::string_view text, Encoding encoding) {
  const std::string valid = valid_utf8(text);
  std::u16string units;
  utf8::utf8to16(valid.begin(), valid.end(), std::back_inserter(units));
  const int first_shift = encoding == Encoding::utf16_le ? 0 : 8;
  std::string bytes;
  for (const char16_t unit : units) {
    bytes += static_cast<char>(unit >> first_shift);
    bytes += static_cast<char>(unit >> (8 - first_shift));
  }
  return bytes;
}

}  // namespace banyan
