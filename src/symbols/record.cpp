#include "symbols/record.h"

#include <algorithm>
#include <cstring>

#include "symbols/references.h"

namespace banyan {
namespace {

void pack_number(std::string& bytes, std::size_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

void pack_keys(std::string& bytes, const std::vector<NameKey>& keys) {
  pack_number(bytes, keys.size());
  const std::size_t start = bytes.size();
  bytes.resize(start + keys.size() * sizeof(NameKey));
  if (!keys.empty()) std::memcpy(&bytes[start], keys.data(), keys.size() * sizeof(NameKey));
}

void pack_text(std::string& bytes, std::string_view text, std::string_view before) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(text, before).in1 - text.begin());
  pack_number(bytes, shared);
  pack_number(bytes, text.size() - shared);
  bytes += text.substr(shared);
}

struct Unpacker {
  std::string_view rest;

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::size_t number() {
    std::size_t value = 0;
    for (int shift = 0; !rest.empty() && shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      value |= static_cast<std::size_t>(byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  std::string_view key_bytes() { return take(number() * sizeof(NameKey)); }

  std::vector<NameKey> keys() {
    const std::string_view bytes = key_bytes();
    std::vector<NameKey> values(bytes.size() / sizeof(NameKey));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(NameKey));
    return values;
  }

  void update(std::string& text) {
    text.resize(std::min(number(), text.size()));
    text += take(number());
  }
};

}  // namespace

SymbolRecord::SymbolRecord(const std::vector<Symbol>& symbols, std::string_view source) {
  const std::vector<NameKey> names = defined_names(symbols);
  pack_keys(bytes_, names);
  pack_keys(bytes_, referenced_names(source, names));
  const Symbol none;
  const Symbol* before = &none;
  for (const Symbol& symbol : symbols) {
    pack_text(bytes_, symbol.name, before->name);
    pack_text(bytes_, symbol.kind, before->kind);
    pack_text(bytes_, symbol.scope, before->scope);
    pack_number(bytes_, symbol.line);
    pack_number(bytes_, static_cast<std::size_t>(symbol.role) * 2 + (symbol.in_type ? 1 : 0));
    before = &symbol;
  }
}

std::vector<NameKey> SymbolRecord::defined() const { return Unpacker{bytes_}.keys(); }

std::vector<NameKey> SymbolRecord::referenced() const {
  Unpacker input{bytes_};
  input.key_bytes();
  return input.keys();
}

void SymbolRecord::for_each_symbol(const std::function<void(const Symbol&)>& visit) const {
  Unpacker input{bytes_};
  input.key_bytes();
  input.key_bytes();
  for (Symbol symbol; !input.rest.empty();) {
    input.update(symbol.name);
    input.update(symbol.kind);
    input.update(symbol.scope);
    symbol.line = static_cast<std::uint32_t>(input.number());
    const std::size_t flags = input.number();
    symbol.role = static_cast<Role>(flags / 2);
    symbol.in_type = flags % 2 == 1;
    visit(symbol);
  }
}

}  // namespace banyan
