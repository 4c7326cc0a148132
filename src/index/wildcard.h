#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace banyan {

struct WildcardOptions {
  bool characters = false;   // `?` and a class take a UTF-8 character, not a byte as in git
  bool ignore_case = false;  // of ASCII letters
};

/// A pattern for a relative path in git's syntax: `*`, `?`, `[a-z]`, `\`, and `**` as a whole component.
/// Matching returns only to the latest star, so no pattern takes exponential time.
class Wildcard {
 public:
  explicit Wildcard(std::string_view pattern, WildcardOptions options = {});

  /// A pattern with an open class or a final backslash is not, and matches nothing.
  bool is_valid() const { return valid_; }
  bool matches(std::string_view path) const;
  /// What the last component of every matching path ends with.
  std::string_view ending() const { return components_.empty() ? std::string_view() : components_.back().ending; }

 private:
  using Ranges = std::vector<std::pair<char32_t, char32_t>>;

  struct Token {
    enum class Kind { literal, set, star };

    Kind kind = Kind::literal;
    char32_t character = 0;
    Ranges ranges;
    bool negated = false;
  };

  struct Component {
    std::vector<Token> tokens;
    bool any_depth = false;
    std::string ending;  // what every matching name ends with, which rejects most at once
  };

  char32_t take(std::string_view& text) const;
  bool parse_class(std::string_view& pattern, Token& token) const;
  void finish(Component& component) const;
  bool accepts(const Token& token, char32_t character) const;
  bool matches_name(const Component& component, std::string_view name) const;

  WildcardOptions options_;
  std::vector<Component> components_;
  bool valid_ = true;
};

}  // namespace banyan
