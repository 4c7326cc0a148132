#include "settings/toml.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace banyan {
namespace {

constexpr std::size_t deepest_toml = 128;

/// Where the dots of keys and the brackets around them first add up to too many. This needs to be right only as far
/// as the text is TOML, since the parser stops there.
std::size_t find_excess_nesting(std::string_view text) {
  std::vector<std::size_t> open{0};  // the depth just inside each bracket
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') at = end_of_toml_string(text, at);
    if (letter == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (letter == '.') ++depth;
    if (letter == '[' || letter == '{') open.push_back(++depth);
    if ((letter == ']' || letter == '}') && open.size() > 1) open.pop_back();
    if (letter == ',' || letter == '\n') depth = open.back();
    if (depth > deepest_toml) return at;
  }
  return std::string_view::npos;
}

}  // namespace

std::size_t end_of_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool multiline = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (multiline ? 3 : 1); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (!multiline && text[at] == quote) {
      return at;
    } else if (multiline && text.substr(at).starts_with(triple)) {
      // Its content may end in quotes.
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
    }
  }
  return text.size();
}

toml::table parse_toml(std::string_view text) {
  if (const std::size_t at = find_excess_nesting(text); at != std::string_view::npos) {
    const auto line = static_cast<toml::source_index>(1 + std::ranges::count(text.substr(0, at), '\n'));
    const std::string problem = fmt::format("it is over the limit of {} levels of nesting", deepest_toml);
    throw toml::parse_error(problem.c_str(), toml::source_position{line, 1});
  }
  return toml::parse(text);
}

}  // namespace banyan
