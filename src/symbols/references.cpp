#include "symbols/references.h"

#include <algorithm>

namespace banyan {
namespace {

constexpr std::size_t shortest_reference = 3;

/// Where what starts here ends, if it is a comment or a quoted text on one line; else the next position.
std::size_t after_prose(std::string_view source, std::size_t at) {
  const char first = source[at];
  if (first != '/' && first != '#' && first != '"') return at + 1;
  const char second = at + 1 < source.size() ? source[at + 1] : '\n';
  if (first == '"') {
    std::size_t end = at + 1;
    while (end < source.size() && source[end] != '"' && source[end] != '\n') end += source[end] == '\\' ? 2 : 1;
    return end < source.size() && source[end] == '"' ? end + 1 : at + 1;
  }
  // After anything else it is rather part of a path, a URL or a glob.
  if (at > 0 && std::string_view(" \t\n;,({").find(source[at - 1]) == std::string_view::npos) return at + 1;
  if ((first == '/' && second == '/') || (first == '#' && second == ' ')) {
    return std::min(source.find('\n', at), source.size());
  }
  return first == '/' && second == '*' ? std::min(source.find("*/", at + 2), source.size()) : at + 1;
}

}  // namespace

std::vector<NameKey> referenced_names(std::string_view source, const std::vector<NameKey>& defined) {
  std::vector<NameKey> names;
  for (std::size_t at = 0; at < source.size();) {
    if (!is_name_byte(source[at])) {
      at = after_prose(source, at);
      continue;
    }
    const std::size_t start = at;
    while (at < source.size() && is_name_byte(source[at])) ++at;
    const bool is_number = source[start] >= '0' && source[start] <= '9';
    if (!is_number && at - start >= shortest_reference) names.push_back(key_of(source.substr(start, at - start)));
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  std::erase_if(names, [&](NameKey name) { return holds_name(defined, name); });
  return names;
}

}  // namespace banyan
