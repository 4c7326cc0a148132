#pragma once

#include <functional>

#include "symbols/symbol.h"

namespace banyan {

/// All that is known of one file's content, packed: the keys that it defines, the keys that it uses, then its symbols,
/// each text stored as what differs from the symbol before. That suits long runs of generated macros.
class SymbolRecord {
 public:
  /// Takes what `bytes` returned, checked by the caller.
  explicit SymbolRecord(std::string bytes) : bytes_(std::move(bytes)) {}
  SymbolRecord(const std::vector<Symbol>& symbols, std::string_view source);

  const std::string& bytes() const { return bytes_; }

  std::vector<NameKey> defined() const;
  std::vector<NameKey> referenced() const;
  void for_each_symbol(const std::function<void(const Symbol&)>& visit) const;

 private:
  std::string bytes_;
};

}  // namespace banyan
