#pragma once

#include "index/file_set.h"
#include "index/text/page.h"
#include "symbols/symbol.h"
#include "symbols/symbol_index.h"

namespace banyan {

/// Well inside the minute after which MCP clients give up.
inline constexpr Timestamp parsing_patience_ms = 20'000;

/// A name as someone typed it: `total`, `Cart.total`, `ns::f()`, `struct page`.
class SymbolName {
 public:
  /// Throws if it names nothing.
  explicit SymbolName(std::string_view typed);

  /// Without its qualifiers.
  const std::string& last() const { return last_; }
  bool is_qualified() const { return !qualifiers_.empty(); }
  /// Every file that defines it holds this as a word; empty if it has no letters.
  const std::string& word() const { return word_; }
  /// Of its last part, and of the whole, since some languages allow dots in a name.
  const std::vector<NameKey>& keys() const { return keys_; }

  /// The qualifiers must end the symbol's scope. Those that go beyond it must be in the path, as a module's are.
  bool matches(const Symbol& symbol, std::string_view path) const;

 private:
  std::string whole_;
  std::string last_;
  std::string word_;
  std::vector<std::string> qualifiers_;
  std::vector<NameKey> keys_;
};

struct Definition {
  const Root* root = nullptr;
  std::string path;
  Symbol symbol;
  std::string text;  // of its line
};

struct Definitions {
  std::vector<Definition> page;
  std::size_t total = 0;
  std::size_t unparsed = 0;  // files that the deadline left
  Omissions omissions;
};

/// The paths of a root's files that may hold a literal.
using FileSieve = std::function<std::vector<std::string>(const Root&, const std::string& literal)>;

/// In all roots: definitions, then fields and locals, then declarations; within each, the active project first.
Definitions find_definitions(SymbolIndex& index, const SymbolContext& context, const SymbolName& name, PageRange range,
                             const FileSieve& sieve);

}  // namespace banyan
