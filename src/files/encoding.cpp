#include "files/encoding.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "files/charset.h"

namespace banyan {
namespace {

struct ByteOrderMark {
  std::string_view bytes;
  const char* charset;
};

// The longer ones first.
constexpr std::array<ByteOrderMark, 5> byte_order_marks{{{{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
                                                         {{"\0\0\xFE\xFF", 4}, "UTF-32BE"},
                                                         {"\xFF\xFE", "UTF-16LE"},
                                                         {"\xFE\xFF", "UTF-16BE"},
                                                         {"\xEF\xBB\xBF", ""}}};

/// Git takes `utf16` for `UTF-16`.
std::string folded_charset(std::string_view name) {
  std::string folded;
  for (const unsigned char letter : name) {
    if (letter != '-') folded += static_cast<char>(std::toupper(letter));
  }
  return folded;
}

}  // namespace

FileStart examine_start(std::string_view bytes, std::string_view declared) {
  const std::string name = folded_charset(declared);
  for (const auto& [mark, charset] : byte_order_marks) {
    if (!bytes.starts_with(mark)) continue;
    if (mark.size() == 4 && !name.starts_with("UTF32")) return {.binary = true};
    return {charset, mark.size(), mark.size() == 3 && looks_binary(bytes)};
  }
  // A file that lacks the BOM which its declaration calls for was not written that way.
  if (name.empty() || name == "UTF8" || !first_bytes(declared).empty()) return {.binary = looks_binary(bytes)};
  const bool holds_nuls = name.starts_with("UTF16") || name.starts_with("UTF32") || name.starts_with("UCS");
  return {std::string(name == "LATIN1" ? "ISO-8859-1" : declared), 0, !holds_nuls && looks_binary(bytes)};
}

std::string_view first_bytes(std::string_view declared) {
  const std::string name = folded_charset(declared);
  if (name == "UTF32") return byte_order_marks[0].bytes;
  if (name == "UTF16" || name == "UTF16LEBOM") return byte_order_marks[2].bytes;
  if (name == "UTF8BOM") return byte_order_marks[4].bytes;
  return name == "UTF16BEBOM" ? byte_order_marks[3].bytes : "";
}

std::string as_git_stores(std::string bytes, std::string_view declared) {
  const FileStart start = examine_start(bytes, declared);
  if (declared.empty() || start.binary || start.charset.empty()) return bytes;
  try {
    std::string text = Charset(start.charset).decode(std::string_view(bytes).substr(start.bom_size));
    return text.find("\uFFFD") == std::string::npos ? std::move(text) : std::move(bytes);
  } catch (const Error&) {
    return bytes;  // Reading the file says that the encoding is unknown.
  }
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
  return is_utf8(bytes) ? std::string(bytes) : Charset(windows_1252).decode(bytes);
}

}  // namespace banyan
