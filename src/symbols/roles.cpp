#include "symbols/roles.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace banyan {
namespace {

bool is_one_of(std::string_view kind, std::initializer_list<std::string_view> kinds) {
  return std::ranges::find(kinds, kind) != kinds.end();
}

Role role_of_kind(std::string_view language, std::string_view kind) {
  if (kind == "macro") return Role::value;
  if (kind == "member") return language == "Python" ? Role::function : Role::detail;
  if (is_one_of(kind, {"function", "func", "method", "subroutine", "procedure", "subprogram", "generator",
                       "singletonMethod", "getter", "setter", "rpc"})) {
    return Role::function;
  }
  if (is_one_of(kind, {"class", "struct", "interface", "enum", "union", "typedef", "type", "trait", "alias", "talias",
                       "typealias", "module", "protocol", "message", "service", "record", "object", "table"})) {
    return Role::type;
  }
  if (is_one_of(kind, {"prototype", "externvar", "methodSpec", "implementation", "namespace", "package"})) {
    return Role::declaration;
  }
  return is_one_of(kind, {"field", "property", "anonMember", "local", "parameter"}) ? Role::detail : Role::value;
}

}  // namespace

std::optional<Symbol> symbol_from_tag(std::string_view tag) {
  std::array<std::string_view, 6> fields;
  for (std::string_view& field : fields) {
    const std::size_t tab = tag.find('\t');
    if (tab == std::string_view::npos) return std::nullopt;
    field = tag.substr(0, tab);
    tag.remove_prefix(tab + 1);
  }
  const auto [line, language, kind, scope_kind, visibility, scope] = fields;
  const bool is_import = kind == "unknown" || kind == "packageName" || (language == "Python" && kind == "namespace");
  // Ctags takes `MODULE_LICENSE(name);` for a prototype.
  const bool is_macro_call = kind == "prototype" && scope.empty() &&
                             std::ranges::none_of(tag, [](char byte) { return byte >= 'a' && byte <= 'z'; });
  if (tag.empty() || is_macro_call || is_anonymous(tag) || is_import || kind == "heredoc") return std::nullopt;

  Symbol symbol{std::string(tag), std::string(kind), std::string(scope)};
  symbol.line = static_cast<std::uint32_t>(leading_number(line));
  symbol.role = role_of_kind(language, kind);
  const Role outer = scope_kind.empty() ? Role::declaration : role_of_kind(language, scope_kind);
  symbol.in_type = outer == Role::type || scope_kind == "implementation";
  if (symbol.role == Role::declaration) return symbol;
  if (outer == Role::function || (symbol.in_type && kind == "variable")) symbol.role = Role::detail;
  if (symbol.role != Role::detail && visibility == "file") symbol.role = Role::private_to_file;
  return symbol;
}

}  // namespace banyan
