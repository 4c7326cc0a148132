#include "symbols/symbol.h"

#include <xxhash.h>

#include <algorithm>

namespace banyan {

NameKey key_of(std::string_view name) {
  const bool plain =
      std::ranges::all_of(name, [](char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9'); });
  return (XXH3_64bits(name.data(), name.size()) & ~(role_bits | plain_word_bit)) | (plain ? plain_word_bit : 0);
}

std::vector<NameKey> defined_names(const std::vector<Symbol>& symbols) {
  std::vector<NameKey> names;
  names.reserve(symbols.size());
  for (const Symbol& symbol : symbols) names.push_back(key_of(symbol.name) | static_cast<NameKey>(symbol.role));
  std::ranges::sort(names, std::greater());
  names.erase(std::ranges::unique(names, {}, without_role).begin(), names.end());
  return {names.rbegin(), names.rend()};
}

bool holds_name(const std::vector<NameKey>& names, NameKey name) {
  const auto found = std::ranges::lower_bound(names, name);
  return found != names.end() && without_role(*found) == name;
}

std::vector<std::string_view> name_parts(std::string_view qualified) {
  std::vector<std::string_view> parts;
  while (!qualified.empty()) {
    const std::size_t end = std::min({qualified.find_first_of(":.#\\/"), qualified.find("->"), qualified.size()});
    if (end > 0 && !is_anonymous(qualified.substr(0, end))) parts.push_back(qualified.substr(0, end));
    qualified.remove_prefix(std::min(qualified.size(), end + (qualified.substr(end).starts_with('-') ? 2 : 1)));
  }
  return parts;
}

bool is_anonymous(std::string_view name) {
  constexpr std::size_t hash_digits = 10;
  const auto made_up = [&](std::string_view prefix) {
    return name.starts_with(prefix) && name.size() >= prefix.size() + hash_digits &&
           name.find_first_not_of("0123456789abcdef", prefix.size()) == std::string_view::npos;
  };
  return std::ranges::any_of(std::initializer_list<std::string_view>{"__anon", "AnonymousFunction", "anonymousFunction",
                                                                     "AnonymousClass", "anonymousObject", "anonFunc"},
                             made_up);
}

}  // namespace banyan
