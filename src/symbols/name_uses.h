#pragma once

#include <span>

#include "symbols/symbol.h"

// Where one file uses a name. `code` is always a result of `code_of`.
namespace banyan {

enum class UseKind : std::uint8_t { definition, import, use };

/// A line that holds the name.
struct NameUse {
  std::uint32_t line = 0;
  UseKind kind = UseKind::use;
  std::string alias;      // the other name that an import gives it
  std::string within;     // the function or type around it, as `Cart.total`
  bool selected = false;  // it follows a dot
};

/// The numbers of the lines that hold this as a whole word.
std::vector<std::uint32_t> lines_with_word(std::string_view text, std::string_view word);

/// By line, with the uses of any other name that the file imports it under. `imports` are those that the caller knows
/// of, which need not hold the name.
std::vector<NameUse> uses_of_name(std::string_view code, std::string_view name, std::vector<NameUse> imports = {});

/// Whether a JavaScript module is this name, as after `export default name` or `module.exports = name`.
bool exports_as_default(std::string_view code, std::string_view name);

struct DefaultImport {
  std::uint32_t line = 0;
  std::string name;    // empty if it is given none
  std::string module;  // as written
};

std::vector<DefaultImport> default_imports(std::string_view code, std::string_view source);

/// Fills in `within`. It goes by indentation, since Ctags knows where a function ends in only some languages.
void add_enclosing_symbols(std::string_view code, std::vector<Symbol> symbols, std::span<NameUse> uses);

}  // namespace banyan
