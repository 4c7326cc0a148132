#include "governance/stored_text.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "base/error.h"
#include "base/text.h"
#include "files/text_file.h"

namespace banyan {

std::string storable_text(std::string_view what, std::string_view text, std::size_t limit) {
  std::string plain = with_plain_line_ends(trim(without_bom(text)));
  if (plain.size() > limit) {
    throw Error(ErrorKind::refused, fmt::format("{} is over the limit of {} bytes", what, limit),
                "Shorten it, and keep long text in a file.");
  }
  if (!is_utf8(plain) || plain.find('\0') != std::string::npos) {
    throw Error(ErrorKind::usage, fmt::format("{} is not UTF-8 text", what));
  }
  return plain;
}

std::string first_words(std::string_view text, std::size_t limit) {
  const std::string_view start = utf8_prefix(text.substr(0, text.find('\n')), limit);
  return fmt::format("{}{}", start, start.size() < text.size() ? "…" : "");
}

std::uint32_t text_mark(std::string_view text) { return XXH32(text.data(), text.size(), 0); }

}  // namespace banyan
