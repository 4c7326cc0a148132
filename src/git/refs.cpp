#include "git/refs.h"

#include <algorithm>

#include "base/text.h"
#include "git/repository.h"

namespace banyan {

std::string value_of(const Refs& refs, const std::string& name) {
  const auto found = refs.find(name);
  return found != refs.end() ? found->second : "";
}

bool is_ref_name(std::string_view name) {
  return name.starts_with("refs/") && !name.ends_with(".lock") && name.find("..") == std::string::npos &&
         std::ranges::none_of(name, [](unsigned char byte) { return byte <= ' '; });
}

bool is_ref_value(std::string_view value) {
  return is_object_id(value) || (value.starts_with("ref: ") && is_ref_name(value.substr(5)));
}

void set_ref(Refs& refs, const std::string& name, const std::string& value) {
  if (value.empty()) {
    refs.erase(name);
  } else {
    refs[name] = value;
  }
}

std::string short_ref_name(std::string_view name) {
  for (const std::string_view prefix : {"refs/heads/", "refs/tags/", "refs/remotes/"}) {
    if (name.starts_with(prefix)) return std::string(name.substr(prefix.size()));
  }
  return std::string(name);
}

Refs parse_refs(std::string_view packed) {
  Refs refs;
  for (const std::string_view line : split(packed, '\n')) {
    const auto space = line.rfind(' ');
    if (space == std::string::npos || !is_ref_value(line.substr(0, space))) continue;
    if (const auto name = line.substr(space + 1); is_ref_name(name))
      refs.emplace_hint(refs.end(), name, line.substr(0, space));
  }
  return refs;
}

std::string format_refs(const Refs& refs) {
  std::string text = "# pack-refs with: sorted \n";
  for (const auto& [name, value] : refs) text.append(value).append(" ").append(name).append("\n");
  return text;
}

}  // namespace banyan
