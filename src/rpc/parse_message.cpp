#include "rpc/parse_message.h"

#include <charconv>

#include "base/error.h"

namespace banyan {
namespace {

constexpr std::size_t unit_escape_size = 6;

enum class Surrogate { none, high, low };

Surrogate surrogate_escaped_at(std::string_view text, std::size_t at) {
  const std::string_view escape = text.substr(at, unit_escape_size);
  if (!escape.starts_with("\\u")) return Surrogate::none;
  unsigned unit = 0;
  std::from_chars(escape.data() + 2, escape.data() + escape.size(), unit, 16);
  if (unit < 0xd800 || unit > 0xdfff) return Surrogate::none;
  return unit < 0xdc00 ? Surrogate::high : Surrogate::low;
}

std::string without_lone_surrogates(std::string text) {
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const Surrogate first = surrogate_escaped_at(text, at);
    if (first == Surrogate::high && surrogate_escaped_at(text, at + unit_escape_size) == Surrogate::low) {
      at += unit_escape_size;
    } else if (first != Surrogate::none) {
      text.replace(at, unit_escape_size, "\\ufffd");
    }
  }
  return text;
}

}  // namespace

json::value parse_message(std::string_view line) try { return parse_json(line); } catch (const Error&) {
  return parse_json(without_lone_surrogates(std::string(line)));
}

}  // namespace banyan
