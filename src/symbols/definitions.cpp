#include "symbols/definitions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "index/encoding_rules.h"
#include "symbols/root_symbols.h"
#include "symbols/source.h"

namespace banyan {
namespace {

constexpr std::size_t longest_symbol_name = 1000;
constexpr std::size_t definition_line_width = 200;

std::string longest_word_in(std::string_view text) {
  std::string_view longest;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    for (end = start; end < text.size() && is_name_byte(text[end]);) ++end;
    if (end - start > longest.size()) longest = text.substr(start, end - start);
  }
  return std::string(longest);
}

std::vector<Definition> definitions_in(RootSymbols& symbols, const Root& root, const SymbolName& name,
                                       const std::vector<std::string>& excluded) {
  std::vector<Definition> found;
  for (const SourceEntry& entry : symbols.files()) {
    const bool defines = std::ranges::any_of(name.keys(), [&](NameKey key) { return entry.second.defines(key); });
    if (!defines || lies_beneath(entry.first, excluded)) continue;
    std::set<std::uint32_t> lines;  // `typedef struct a {} a` is one definition
    symbols.record(entry.second.key).for_each_symbol([&](const Symbol& symbol) {
      if (name.matches(symbol, entry.first) && lines.insert(symbol.line).second) {
        found.push_back({&root, entry.first, symbol});
      }
    });
  }
  return found;
}

void add_line_texts(const Boundary& boundary, std::vector<Definition>& page) {
  std::map<std::pair<const Root*, std::string>, std::map<std::uint32_t, std::string>> files;
  for (const Definition& definition : page) files[{definition.root, definition.path}][definition.symbol.line];
  for (auto& [file, lines] : files) {
    read_lines(open_canonical(file.first->path), file.second,
               declared_encoding(boundary, file.first->path / file.second), lines, definition_line_width);
  }
  for (Definition& definition : page) {
    definition.text = files[{definition.root, definition.path}][definition.symbol.line];
  }
}

}  // namespace

SymbolName::SymbolName(std::string_view typed) {
  typed = trim(typed);
  for (const std::string_view keyword : {"struct ", "class ", "enum ", "union "}) {
    if (typed.starts_with(keyword)) typed = trim(typed.substr(keyword.size()));
  }
  if (typed.ends_with("()") && typed.find("operator") == std::string_view::npos) typed.remove_suffix(2);
  const auto parts = name_parts(typed);
  if (parts.empty() || typed.size() > longest_symbol_name) {
    throw Error(ErrorKind::usage, parts.empty() ? "the symbol has no name" : "the symbol is over 1000 bytes",
                "Give one such as total, Cart.total or ns::f.");
  }
  whole_ = typed;
  last_ = parts.back();
  // Ctags spells an operator with a space.
  if (last_.starts_with("operator") && last_.size() > 8 && !is_name_byte(last_[8]) && last_[8] != ' ') {
    last_.insert(8, " ");
  }
  word_ = longest_word_in(last_);
  qualifiers_.assign(parts.begin(), parts.end() - 1);
  keys_ = {key_of(last_)};
  if (whole_ != last_) keys_.push_back(key_of(whole_));
}

bool SymbolName::matches(const Symbol& symbol, std::string_view path) const {
  if (symbol.name == whole_) return true;
  if (symbol.name != last_) return false;
  const auto scope = name_parts(symbol.scope);
  const auto [qualifier, outer] = std::mismatch(qualifiers_.rbegin(), qualifiers_.rend(), scope.rbegin(), scope.rend());
  if (qualifier == qualifiers_.rend()) return true;
  const auto modules = name_parts(path);
  return outer == scope.rend() && std::all_of(qualifier, qualifiers_.rend(), [&](const std::string& part) {
           return std::ranges::find(modules, part) != modules.end();
         });
}

Definitions find_definitions(SymbolIndex& index, const SymbolContext& context, const SymbolName& name, PageRange range,
                             const FileSieve& sieve) {
  const Scope& scope = context.boundary.scope();
  Definitions result;
  std::vector<Definition> all;
  for (const Root* root : scope.file_owners()) {
    const auto excluded = excluded_paths(context.boundary, *root);
    index.with_root(context, *root, [&](RootSymbols& symbols) {
      RootSymbols::Sieve narrow;
      if (!name.word().empty()) narrow = [&] { return sieve(*root, name.word()); };
      const std::size_t unparsed = symbols.parse(
          context.ctags, excluded, {.word = name.word(), .deadline = context.deadline, .stop = context.stop}, narrow);
      std::vector<Definition> found = definitions_in(symbols, *root, name, excluded);
      std::ranges::stable_sort(found, std::greater(), [](const Definition& one) { return one.symbol.role; });
      std::ranges::move(found, std::back_inserter(all));
      result.unparsed += unparsed;
      for (const auto& [path, cause] : symbols.problems()) {
        if (!lies_beneath(path, excluded)) result.omissions.add(fmt::format("{}:{} ({})", root->name, path, cause));
      }
    });
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Definition& one) { return std::min(one.symbol.role, Role::private_to_file); });

  result.total = all.size();
  for (std::size_t at = range.offset; at < all.size() && result.page.size() < range.limit; ++at) {
    result.page.push_back(std::move(all[at]));
  }
  add_line_texts(context.boundary, result.page);
  return result;
}

}  // namespace banyan
