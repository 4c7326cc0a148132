#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace banyan {

/// What a line is read as if it is not UTF-8, and nothing is declared.
inline constexpr const char* windows_1252 = "Windows-1252";

/// Converts between one encoding and UTF-8, through iconv. For one thread at a time.
class Charset {
 public:
  /// Throws if iconv does not know the name.
  explicit Charset(std::string name);

  /// What is broken becomes U+FFFD.
  std::string decode(std::string_view bytes);
  /// The same for one piece after another, of which only the last is empty. Half a character waits for the next.
  std::string decode_piece(std::string_view bytes);

  /// Throws, naming the character, if the encoding lacks one.
  std::string encode(std::string_view text);
  /// The same, with the very bytes of `model` where the two begin and end alike. Some encodings have two spellings
  /// for a character, and a broken one has no other.
  std::string encode_like(std::string_view text, std::string_view model);

  /// Whether a line ends in the byte that it does in ASCII, so that lines can be converted one by one.
  bool has_ascii_line_ends() { return encode("\r\n") == "\r\n"; }

 private:
  using Converter = std::unique_ptr<void, int (*)(void*)>;

  Converter open(const std::string& to, const std::string& from) const;
  bool is_gap(char32_t value) const;

  std::string name_;
  Converter decoder_;
  Converter encoder_;
  std::string waiting_;
};

}  // namespace banyan
