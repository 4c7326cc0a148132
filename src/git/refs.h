#pragma once

#include <map>
#include <string>
#include <string_view>

// Git's refs, as text.
namespace banyan {

/// By full name: an object id, or `ref: NAME`.
using Refs = std::map<std::string, std::string>;

/// Empty if there is no such ref.
std::string value_of(const Refs& refs, const std::string& name);

/// No value removes it.
void set_ref(Refs& refs, const std::string& name, const std::string& value);

bool is_ref_name(std::string_view name);
bool is_ref_value(std::string_view value);

/// As people say it: without `refs/heads/`, `refs/tags/` or `refs/remotes/`.
std::string short_ref_name(std::string_view name);

/// Reads `packed-refs`, and what `format_refs` wrote.
Refs parse_refs(std::string_view packed);
std::string format_refs(const Refs& refs);

}  // namespace banyan
