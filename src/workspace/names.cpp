#include "workspace/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t name_limit = 100;

std::string name_from_last(const fs::path& directory, std::size_t components) {
  std::string name;
  fs::path rest = directory;
  for (; components > 0 && rest.has_relative_path(); --components, rest = rest.parent_path()) {
    name.insert(0, rest.filename().string() + (name.empty() ? "" : "-"));
  }
  return typeable_name(name);
}

}  // namespace

bool is_usable_name(const std::string& name) {
  return !name.empty() && name.size() <= name_limit && name == trim(name) && name == printable(name) &&
         name.find_first_of(":/\t\n\"") == std::string::npos && name != "." && name != ".." &&
         std::string_view("-@~").find(name.front()) == std::string_view::npos;
}

void check_name(const std::string& name, std::string_view what) {
  if (is_usable_name(name)) return;
  throw Error(ErrorKind::refused,
              fmt::format("'{}' cannot be the name of a {}", printable(utf8_prefix(name, 200)), what),
              fmt::format("A name has 1 to {} bytes, holds no : / \" or control character, and does not start "
                          "with - @ ~ or a space.",
                          name_limit));
}

std::string typeable_name(std::string_view text) {
  std::string name;
  for (const char c : printable(text)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || std::isalnum(byte) != 0 || c == '_' || (c == '.' && !name.empty())) {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  name.resize(utf8_prefix(name, name_limit - 8).size());
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "root" : name;
}

std::vector<std::string> unique_names(const std::vector<fs::path>& directories, std::set<std::string> taken) {
  constexpr std::size_t deepest = 3;
  std::vector<std::string> names;
  for (const auto& directory : directories) {
    std::string name;
    for (std::size_t depth = 1; depth <= deepest && name.empty(); ++depth) {
      const std::string candidate = name_from_last(directory, depth);
      const auto sharing = std::ranges::count_if(
          directories, [&](const fs::path& other) { return name_from_last(other, depth) == candidate; });
      if (sharing == 1 && !taken.contains(candidate)) name = candidate;
    }
    for (int number = 1; name.empty() || taken.contains(name); ++number) {
      name = name_from_last(directory, 1) + (number > 1 ? fmt::format("-{}", number) : "");
    }
    taken.insert(name);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace banyan
