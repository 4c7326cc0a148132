#include "symbols/code_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "symbols/symbol.h"

namespace banyan {
namespace {

/// For what only one language does.
enum class Dialect { plain, c, csharp, go, javascript, python, rust };

struct Syntax {
  std::string_view extensions;
  std::string_view line_comment;  // with "//" comes "/*"
  std::string_view quotes;
  std::string_view interpolation;  // opens code in a string with double quotes; "$" stands for `$a`, `${a}` and `$(a)`
  Dialect dialect = Dialect::plain;
};

constexpr std::array known_syntaxes{
    Syntax{"c h cc cpp cxx c++ hh hpp hxx inl ipp cu cuh m mm", "//", "\"", "", Dialect::c},
    Syntax{"cs", "//", "\"", "", Dialect::csharp},
    Syntax{"go", "//", "\"`", "", Dialect::go},
    Syntax{"js jsx mjs cjs ts tsx mts cts", "//", "\"'`", "", Dialect::javascript},
    Syntax{"py pyi pyx", "#", "\"'", "", Dialect::python},
    Syntax{"rs", "//", "\"", "", Dialect::rust},
    Syntax{"java proto zig", "//", "\"", ""},
    Syntax{"kt kts scala groovy gradle dart", "//", "\"", "$"},
    Syntax{"swift", "//", "\"", "\\("},
    Syntax{"php", "//", "\"'", "$"},
    Syntax{"rb rake ex exs", "#", "\"'", "#{"},
    Syntax{"sh bash zsh pl pm cmake tf", "#", "\"'", "$"},
    Syntax{"lua", "--", "\"'", ""},
    Syntax{"sql", "--", "'", ""},
    Syntax{"vue svelte astro", "//", "", ""},  // their quoted attributes hold code
};

const Syntax* syntax_of(std::string_view file_name) {
  const std::size_t dot = file_name.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  for (const Syntax& syntax : known_syntaxes) {
    if (std::ranges::count(split(syntax.extensions, ' '), file_name.substr(dot + 1)) > 0) return &syntax;
  }
  return nullptr;
}

bool is_among(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }

struct StringForm {
  std::string opener;
  std::string closer;
  bool escapes = true;
  bool spans_lines = false;
  std::string_view interpolation;
};

class ProseEraser {
 public:
  ProseEraser(std::string_view source, const Syntax& syntax) : source_(source), syntax_(syntax), code_(source) {}

  std::string run() && {
    pass_code('\0', true);
    return std::move(code_);
  }

 private:
  static constexpr int deepest_interpolation = 32;
  static constexpr std::size_t longest_look_around = 500;

  bool is(Dialect dialect) const { return syntax_.dialect == dialect; }
  char byte_at(std::size_t at) const { return at < source_.size() ? source_[at] : '\n'; }
  char byte_before() const { return at_ > 0 ? source_[at_ - 1] : '\n'; }
  bool sees(std::string_view text) const { return !text.empty() && source_.substr(at_).starts_with(text); }

  std::string_view code_before(std::size_t end) const {
    const std::size_t size = std::min(end, longest_look_around);
    return std::string_view(code_).substr(end - size, size);
  }

  static std::string_view last_word(std::string_view text) {
    std::size_t start = text.size();
    while (start > 0 && is_name_byte(text[start - 1])) --start;
    return text.substr(start);
  }

  void erase_to(std::size_t end) {
    for (; at_ < std::min(end, source_.size()); ++at_) {
      if (code_[at_] != '\n') code_[at_] = ' ';
    }
  }

  void restore_from(std::size_t start) { code_.replace(start, at_ - start, source_.substr(start, at_ - start)); }

  /// Up to the bracket that closes an interpolation, or to the end.
  void pass_code(char closer, bool spans_lines) {
    const char opener = closer == ')' ? '(' : '{';
    for (int depth = 0; at_ < source_.size() && (spans_lines || source_[at_] != '\n');) {
      const char byte = source_[at_];
      if (closer != '\0' && byte == opener) ++depth;
      if (closer != '\0' && byte == closer && depth-- == 0) return;
      if (is_name_byte(byte) || byte == ' ') {
        ++at_;
      } else if (is_among(byte, syntax_.quotes)) {
        pass_string();
      } else if (!(spans_lines && pass_comment()) && !pass_character() && !pass_regex()) {
        at_ = std::min(at_ + (byte == '\\' ? 2 : 1), source_.size());
      }
    }
  }

  bool pass_comment() {
    if (sees(syntax_.line_comment)) {
      // Not the middle of a URL, nor a shell's `$#`.
      if (sees("#") && !is(Dialect::python) && !is_among(byte_before(), " \t\n;")) return false;
      if (sees("//") && byte_before() == ':' && is_name_byte(byte_at(at_ + 2))) return false;
      erase_to(source_.find('\n', at_));
      return true;
    }
    if (syntax_.line_comment != "//" || !sees("/*") || is_name_byte(byte_before()) || lacks_comment_end_) return false;
    const std::size_t end = source_.find("*/", at_ + 2);
    lacks_comment_end_ = end == std::string_view::npos;
    if (!lacks_comment_end_) erase_to(end + 2);
    return !lacks_comment_end_;
  }

  /// Only `'x'` and `'\x'`, since a lone apostrophe may begin a lifetime or group digits.
  bool pass_character() {
    const std::size_t end = at_ + (byte_at(at_ + 1) == '\\' ? 3 : 2);
    if (!sees("'") || byte_at(end) != '\'') return false;
    erase_to(end + 1);
    return true;
  }

  bool pass_regex() {
    if (!is(Dialect::javascript) || !sees("/") || sees("/>")) return false;
    const std::string_view before = trim(code_before(at_));
    const bool expects_value = before.empty() || is_among(before.back(), "(,=:[&|?{;") || before.ends_with("=>") ||
                               before.ends_with("(!") || before.ends_with(" !") || last_word(before) == "return";
    bool in_class = false;
    for (std::size_t end = at_ + 1; expects_value && byte_at(end) != '\n' && end - at_ < longest_look_around; ++end) {
      const char byte = source_[end];
      if (byte == '\\') ++end;
      if (byte == '[' || byte == ']') in_class = byte == '[';
      if (byte != '/' || in_class) continue;
      ++at_;
      erase_to(end);
      ++at_;
      return true;
    }
    return false;
  }

  StringForm string_form() const {
    const std::string quote(1, source_[at_]);
    const std::string_view before = code_before(at_);
    const std::string_view prefix = last_word(before);
    if (quote == "`") return {quote, quote, !is(Dialect::go), true, is(Dialect::go) ? "" : "${"};
    if (is(Dialect::c) && (prefix == "R" || prefix == "u8R" || prefix == "LR")) {
      const std::string_view rest = source_.substr(at_ + 1, 17);
      return {quote, ')' + std::string(rest.substr(0, rest.find('('))) + quote, false, true};
    }
    if (is(Dialect::rust)) {
      const std::size_t hashes = before.size() - (before.find_last_not_of('#') + 1);
      const std::string_view mark = last_word(before.substr(0, before.size() - hashes));
      const bool raw = mark == "r" || mark == "br" || mark == "cr";
      return {quote, quote + std::string(raw ? hashes : 0, '#'), !raw, true, "{"};
    }
    const bool triple = !is(Dialect::javascript) && !is(Dialect::c) && sees(std::string(3, quote[0]));
    const std::string mark(triple ? 3 : 1, quote[0]);
    StringForm form{mark, mark, true, triple, quote == "\"" ? syntax_.interpolation : ""};
    if (is(Dialect::python) && prefix.size() <= 2 && prefix != "if" && prefix.find_first_of("fFtT") != prefix.npos) {
      form.interpolation = "{";
    }
    if (is(Dialect::csharp)) {
      const std::string_view signs = before.substr(before.find_last_not_of("$@") + 1);
      if (is_among('$', signs)) form.interpolation = "{";
      form.escapes = !is_among('@', signs);
      form.spans_lines |= !form.escapes;
    }
    return form;
  }

  void pass_string() {
    // In the text of a JSX element, as in "don't".
    if (is(Dialect::javascript) && sees("'") && is_name_byte(byte_before()) && is_name_byte(byte_at(at_ + 1))) {
      ++at_;
      return;
    }
    const StringForm form = string_form();
    const std::size_t start = at_;
    at_ += form.opener.size();
    while (at_ < source_.size() && !sees(form.closer) && (form.spans_lines || source_[at_] != '\n')) {
      if (pass_interpolation(form)) continue;
      erase_to(at_ + (form.escapes && source_[at_] == '\\' && byte_at(at_ + 1) != '{' ? 2 : 1));
    }
    const bool closed = sees(form.closer);
    if (!closed || (is(Dialect::python) && holds_python_name(start))) restore_from(start);
    if (closed) at_ += form.closer.size();
  }

  bool pass_interpolation(const StringForm& form) {
    if (!sees(form.interpolation) || depth_ == deepest_interpolation) return false;
    if (sees("{{")) {
      erase_to(at_ + 2);
      return true;
    }
    at_ += form.interpolation.size();
    if (form.interpolation == "$" && (sees("{") || sees("("))) ++at_;
    if (byte_before() == '$' || is(Dialect::rust)) {
      while (is_name_byte(byte_at(at_))) ++at_;
      return true;
    }
    ++depth_;
    pass_code(byte_before() == '(' ? ')' : '}', form.spans_lines);
    --depth_;
    return true;
  }

  /// Whether the string from `start` to here is a type, or an item of `__all__`.
  bool holds_python_name(std::size_t start) const {
    static const RE2 type_text(R"([\w.\[\], |]+)");
    static const RE2 leads_to_type(
        R"((?:(?:->|(?:[(,]|\n) *\**[a-zA-Z_][\w.]*:|\b(?:[A-Z]\w*[a-z]\w*|list|dict|set|tuple|type)\[)[\w.\[, |"']*|)"
        R"(\bcast\(\s*|\bbound=)$)",
        RE2::Latin1);
    static const RE2 leads_to_value(R"(Literal\[[^\]]*$)", RE2::Latin1);
    if (!RE2::FullMatch({source_.data() + start + 1, at_ - start - 1}, type_text)) return false;
    const std::string_view before = code_before(start);
    if (start > all_names_.first && start < all_names_.second) return true;
    return RE2::PartialMatch({before.data(), before.size()}, leads_to_type) &&
           !RE2::PartialMatch({before.data(), before.size()}, leads_to_value);
  }

  std::pair<std::size_t, std::size_t> find_all_names() const {
    if (!is(Dialect::python)) return {};
    const std::size_t start = source_.starts_with("__all__") ? 0 : source_.find("\n__all__");
    return {start, source_.find_first_of("])", source_.find('=', start))};
  }

  const std::string_view source_;
  const Syntax& syntax_;
  const std::pair<std::size_t, std::size_t> all_names_ = find_all_names();
  std::string code_;
  std::size_t at_ = 0;
  int depth_ = 0;
  bool lacks_comment_end_ = false;
};

}  // namespace

bool has_known_syntax(std::string_view file_name) { return syntax_of(file_name) != nullptr; }

std::string code_of(std::string_view source, std::string_view file_name) {
  const Syntax* syntax = syntax_of(file_name);
  if (syntax == nullptr && source.starts_with("#!")) {
    const std::string_view first_line = source.substr(0, source.find('\n'));
    const auto names = [&](std::string_view program) { return first_line.find(program) != std::string_view::npos; };
    syntax = syntax_of(names("python") ? ".py" : names("node") ? ".js" : names("ruby") ? ".rb" : ".sh");
  }
  return syntax == nullptr ? std::string(source) : ProseEraser(source, *syntax).run();
}

}  // namespace banyan
