#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

/// What a symbol is to the rest of the code, whatever its language calls it.
enum class Role : std::uint8_t {
  declaration,  // says that it is defined elsewhere, or opens a namespace
  detail,       // a field, or something inside a function
  private_to_file,
  value,  // a constant, variable or macro
  function,
  type,
};

struct Symbol {
  std::string name;
  std::string kind;   // as Ctags calls it
  std::string scope;  // "ns::Cart"
  std::uint32_t line = 0;
  Role role = Role::value;
  bool in_type = false;
};

/// The hash of a name. Its lowest three bits are left free for a role, and the next says whether it is a plain word.
using NameKey = std::uint64_t;

inline constexpr NameKey role_bits = 7;
inline constexpr NameKey plain_word_bit = 8;

NameKey key_of(std::string_view name);
inline NameKey without_role(NameKey key) { return key & ~role_bits; }
inline Role role_in(NameKey key) { return static_cast<Role>(key & role_bits); }

/// One sorted key for each name, with the highest role that it has.
std::vector<NameKey> defined_names(const std::vector<Symbol>& symbols);

/// `names` are sorted, and may carry roles.
bool holds_name(const std::vector<NameKey>& names, NameKey name);

/// The parts of "ns::Cart.total", without anonymous ones.
std::vector<std::string_view> name_parts(std::string_view qualified);

/// Whether Ctags made the name up.
bool is_anonymous(std::string_view name);

inline bool is_name_byte(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  return (value >= 'a' && value <= 'z') || (value >= 'A' && value <= 'Z') || (value >= '0' && value <= '9') ||
         value == '_' || value >= 0x80;
}

}  // namespace banyan
