#include "symbols/name_uses.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t most_aliases = 16;

re2::StringPiece piece_of(std::string_view text) { return {text.data(), text.size()}; }

/// Turns rising offsets into line numbers.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  std::uint32_t line_at(std::size_t offset) {
    line_ += static_cast<std::uint32_t>(std::count(text_.begin() + offset_, text_.begin() + offset, '\n'));
    offset_ = offset;
    return line_;
  }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint32_t line_ = 1;
};

std::vector<std::size_t> offsets_of_word(std::string_view text, std::string_view word) {
  std::vector<std::size_t> offsets;
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if (at > 0 && is_name_byte(text[at - 1]) && is_name_byte(word.front())) continue;
    if (end == text.size() || !is_name_byte(text[end]) || !is_name_byte(word.back())) offsets.push_back(at);
  }
  return offsets;
}

std::vector<std::string_view> import_statements(std::string_view code) {
  static const RE2 statement(
      R"((?m)^[ \t]*(?:(?:from +[\w.]+ +)?import +\([^)]*\)|from +[\w.]+ +import (?:\\\n|.)*|)"
      R"((?:import|export)\b[\w ,]*\{[^{}]*\}\s*from\b|import +[^(=\n][^;\n]*|)"
      R"((?:const|let|var) +(?:[\w$]+|\{[^{}]*\}) *= *(?:await +import|require)\([^()]*\)(?:\.\w+)? *(?:;|$)|)"
      R"((?:pub(?:\(\w+\))? +)?use +\w+(?:::|\\)[^;]*;|using +[\w:. ]+;|# *include.*))",
      RE2::Latin1);
  std::vector<std::string_view> statements;
  re2::StringPiece found;
  for (std::size_t from = 0; statement.Match(piece_of(code), from, code.size(), RE2::UNANCHORED, &found, 1);) {
    statements.emplace_back(found.data(), found.size());
    from = statements.back().end() - code.begin();
  }
  return statements;
}

/// `before` and `after` are the parts of an import around the name.
std::string alias_in_import(std::string_view before, std::string_view after) {
  static const RE2 renamed(R"((?:\s+as\s|\s*:)\s*([\w$]+))", RE2::Latin1);
  static const RE2 picked(R"(\s*\w+ +([\w$]+) *=[^{]*\)\.)", RE2::Latin1);
  std::string alias;
  re2::StringPiece rest = piece_of(after);
  if (!RE2::Consume(&rest, renamed, &alias)) RE2::FullMatch(piece_of(before), picked, &alias);
  return alias == "default" || alias == "_" ? "" : alias;
}

/// Whether a line that is indented no more than a function's first line can still be part of that function.
bool continues_definition(std::string_view text) {
  static const RE2 label(R"(\w+ *:)");
  static const std::set<std::string_view> python_clauses{"else:", "try:", "except:", "finally:"};
  return std::string_view("(){}]#>\"'`").find(text.front()) != std::string_view::npos || text == "where" ||
         (text.ends_with(':') && RE2::FullMatch(piece_of(text), label) && !python_clauses.contains(text));
}

std::string enclosing_name(const Symbol& symbol) {
  const auto scope = name_parts(symbol.scope);
  if (!symbol.in_type || scope.empty()) return symbol.name;
  return std::string(scope.back()).append(1, '.').append(symbol.name);
}

}  // namespace

std::vector<std::uint32_t> lines_with_word(std::string_view text, std::string_view word) {
  std::vector<std::uint32_t> lines;
  LineCounter counter(text);
  for (const std::size_t offset : offsets_of_word(text, word)) {
    if (const std::uint32_t line = counter.line_at(offset); lines.empty() || lines.back() != line)
      lines.push_back(line);
  }
  return lines;
}

std::vector<NameUse> uses_of_name(std::string_view code, std::string_view name, std::vector<NameUse> imports) {
  std::map<std::uint32_t, NameUse> uses;
  for (NameUse& known : imports) uses[known.line] = std::move(known);
  const auto offsets = offsets_of_word(code, name);
  const auto statements = offsets.empty() ? std::vector<std::string_view>() : import_statements(code);
  auto statement = statements.begin();
  LineCounter counter(code);
  for (const std::size_t offset : offsets) {
    const char* const start = code.data() + offset;
    while (statement != statements.end() && statement->end() < start + name.size()) ++statement;
    const std::uint32_t line = counter.line_at(offset);
    NameUse& use = uses.try_emplace(line, NameUse{line}).first->second;
    const std::size_t before = code.substr(0, offset).find_last_not_of(" \t\r\n\\");
    use.selected |= before != std::string_view::npos && code[before] == '.';
    if (statement == statements.end() || statement->begin() > start) continue;
    use.kind = UseKind::import;
    if (use.alias.empty())
      use.alias = alias_in_import({statement->begin(), start}, {start + name.size(), statement->end()});
  }

  std::set<std::string> aliases;
  for (auto& [line, use] : uses) {
    if (use.alias == name) use.alias.clear();
    if (!use.alias.empty() && aliases.size() < most_aliases) aliases.insert(use.alias);
  }
  for (const std::string& alias : aliases) {
    LineCounter alias_counter(code);
    for (const std::size_t offset : offsets_of_word(code, alias)) {
      // An alias belongs to this file, so `other.alias` is something else.
      const std::string_view before = code.substr(0, offset);
      if (before.ends_with('.') && !before.ends_with("..")) continue;
      const std::uint32_t line = alias_counter.line_at(offset);
      uses.try_emplace(line, NameUse{line});
    }
  }
  std::vector<NameUse> sorted;
  sorted.reserve(uses.size());
  for (auto& [line, use] : uses) sorted.push_back(std::move(use));
  return sorted;
}

bool exports_as_default(std::string_view code, std::string_view name) {
  static const RE2 exported(
      R"(\b(?:export +default|module\.exports *=(?: *exports *=)?|export *=)\s*)"
      R"((?:(?:async +)?function\b[ *]*([\w$]+)|(?:abstract +)?class +([\w$]+)|([\w$]+) *(?:;|\n|$)))",
      RE2::Latin1);
  std::string function;
  std::string type;
  std::string value;
  for (re2::StringPiece rest = piece_of(code); RE2::FindAndConsume(&rest, exported, &function, &type, &value);) {
    if (function == name || type == name || value == name) return true;
  }
  return false;
}

std::vector<DefaultImport> default_imports(std::string_view code, std::string_view source) {
  // Each form has a group for the name, and one for the erased text of the module.
  static const RE2 imported(R"(\bimport +([\w$]+)(?: *,\s*\{[^{}]*\})?\s*from *['"]( *)['"]|)"
                            R"([{,]\s*default\b(?: +as +([\w$]+))?[^{}]*\}\s*from *['"]( *)['"]|)"
                            R"(([\w$]+) *= *require\(['"]( *)['"]\)(?:[^.(]|$)|)"
                            R"(()\b(?:require|import)\(['"]( *)['"]\))",
                            RE2::Latin1);
  std::vector<DefaultImport> imports;
  LineCounter counter(code);
  std::array<re2::StringPiece, 9> groups;
  for (std::size_t from = 0;
       imported.Match(piece_of(code), from, code.size(), RE2::UNANCHORED, groups.data(), groups.size());) {
    from = groups[0].end() - code.data();
    std::size_t form = 2;
    while (groups.at(form).data() == nullptr) form += 2;
    const re2::StringPiece name = groups.at(form - 1);
    const re2::StringPiece quoted = groups.at(form);
    imports.push_back({counter.line_at((name.empty() ? quoted : name).data() - code.data()),
                       std::string(name.begin(), name.end()),
                       std::string(source.substr(quoted.data() - code.data(), quoted.size()))});
  }
  return imports;
}

void add_enclosing_symbols(std::string_view code, std::vector<Symbol> symbols, std::span<NameUse> uses) {
  std::erase_if(symbols, [](const Symbol& symbol) { return symbol.role <= Role::detail; });
  std::ranges::stable_sort(symbols, {}, [](const Symbol& symbol) { return std::pair(symbol.line, symbol.role); });
  std::vector<std::pair<std::size_t, const Symbol*>> open;  // with the indentation of its first line
  auto symbol = symbols.begin();
  auto use = uses.begin();
  std::uint32_t number = 0;
  for (const std::string_view line : split(code, '\n')) {
    if (use == uses.end()) return;
    ++number;
    const std::string_view text = trim(line);
    const std::size_t indentation = line.find_first_not_of(" \t");
    if (!text.empty() && !continues_definition(text)) {
      while (!open.empty() && open.back().first >= indentation) open.pop_back();
    }
    const Symbol* outer = open.empty() ? nullptr : open.back().second;
    for (; symbol != symbols.end() && symbol->line <= number; ++symbol) {
      // An indented value is a local of a function that has no name.
      if (symbol->role >= Role::function || indentation == 0) open.emplace_back(indentation, &*symbol);
    }
    if (use->line != number) continue;
    const Symbol* around = use->kind != UseKind::use || open.empty() ? outer : open.back().second;
    if (around != nullptr) use->within = enclosing_name(*around);
    ++use;
  }
}

}  // namespace banyan
