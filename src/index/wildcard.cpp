#include "index/wildcard.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>

namespace banyan {
namespace {

/// Each pair of bytes is a range.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> named_classes{{
    {"alnum", "09AZaz"},
    {"alpha", "AZaz"},
    {"blank", "  \t\t"},
    {"cntrl", "\x01\x1F\x7F\x7F"},
    {"digit", "09"},
    {"graph", "!~"},
    {"lower", "az"},
    {"print", " ~"},
    {"punct", "!/:@[`{~"},
    {"space", "  \t\n\r\r"},
    {"upper", "AZ"},
    {"xdigit", "09AFaf"},
}};

char32_t other_case(char32_t character) {
  const char32_t lower = character | 0x20;
  return lower >= 'a' && lower <= 'z' ? character ^ 0x20 : character;
}

bool take_if(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_component(std::string_view& path) {
  const std::string_view name = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(name.size() + 1, path.size()));
  return name;
}

}  // namespace

Wildcard::Wildcard(std::string_view pattern, WildcardOptions options) : options_(options), components_(1) {
  while (valid_ && !pattern.empty()) {
    Token token;
    if (take_if(pattern, '*')) {
      token.kind = Token::Kind::star;
    } else if (take_if(pattern, '?')) {
      token = {.kind = Token::Kind::set, .negated = true};
    } else if (take_if(pattern, '[')) {
      valid_ = parse_class(pattern, token);
    } else if (take_if(pattern, '\\') && pattern.empty()) {
      valid_ = false;
    } else if (take_if(pattern, '/')) {
      components_.emplace_back();
      continue;
    } else {
      token.character = take(pattern);
    }
    components_.back().tokens.push_back(std::move(token));
  }
  for (Component& component : components_) finish(component);
  // A final `**` means everything inside, so at least one more name.
  if (components_.back().any_depth) components_.push_back({.tokens = {{.kind = Token::Kind::star}}});
}

char32_t Wildcard::take(std::string_view& text) const {
  const auto byte = static_cast<unsigned char>(text.front());
  const std::string_view start = text.substr(0, 4);
  if (byte < 0x80 || !options_.characters || utf8::find_invalid(start.begin(), start.end()) == start.begin()) {
    text.remove_prefix(1);
    return byte;
  }
  const char* at = text.data();
  const char32_t character = utf8::unchecked::next(at);
  text.remove_prefix(at - text.data());
  return character;
}

bool Wildcard::parse_class(std::string_view& pattern, Token& token) const {
  token.kind = Token::Kind::set;
  token.negated = take_if(pattern, '!') || take_if(pattern, '^');
  char32_t previous = 0;  // what a dash would start a range from
  do {
    const auto close = pattern.find(']');
    if (close == std::string_view::npos) return false;
    if (pattern.starts_with("[:") && close > 2 && pattern[close - 1] == ':') {
      const auto* named =
          std::ranges::find(named_classes, pattern.substr(2, close - 3), [](auto& each) { return each.first; });
      if (named == named_classes.end()) return false;
      for (std::size_t i = 0; i < named->second.size(); i += 2)
        token.ranges.emplace_back(named->second[i], named->second[i + 1]);
      pattern.remove_prefix(close + 1);
      previous = 0;
      continue;
    }
    const bool range = previous != 0 && !pattern.starts_with("-]") && take_if(pattern, '-');
    take_if(pattern, '\\');
    const char32_t character = take(pattern);
    token.ranges.emplace_back(range ? previous : character, character);
    previous = range ? 0 : character;
  } while (!take_if(pattern, ']'));
  return true;
}

void Wildcard::finish(Component& component) const {
  const auto& tokens = component.tokens;
  component.any_depth = tokens.size() > 1 &&
                        std::ranges::all_of(tokens, [](const Token& token) { return token.kind == Token::Kind::star; });
  if (options_.ignore_case) return;
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    if (token->kind != Token::Kind::literal || token->character >= 0x80) break;
    component.ending += static_cast<char>(token->character);
  }
  std::ranges::reverse(component.ending);
}

bool Wildcard::accepts(const Token& token, char32_t character) const {
  const char32_t other = options_.ignore_case ? other_case(character) : character;
  if (token.kind == Token::Kind::literal) return token.character == character || token.character == other;
  return token.negated != std::ranges::any_of(token.ranges, [&](const auto& range) {
           return (range.first <= character && character <= range.second) ||
                  (range.first <= other && other <= range.second);
         });
}

bool Wildcard::matches_name(const Component& component, std::string_view name) const {
  if (!name.ends_with(component.ending)) return false;
  const auto& tokens = component.tokens;
  std::size_t next = 0;
  std::size_t after_star = 0;
  std::string_view left_by_star;
  while (!name.empty()) {
    if (next < tokens.size() && tokens[next].kind == Token::Kind::star) {
      after_star = ++next;
      left_by_star = name;
    } else if (next < tokens.size() && accepts(tokens[next], take(name))) {
      ++next;
    } else if (after_star > 0) {
      take(left_by_star);
      name = left_by_star;
      next = after_star;
    } else {
      return false;
    }
  }
  while (next < tokens.size() && tokens[next].kind == Token::Kind::star) ++next;
  return next == tokens.size();
}

bool Wildcard::matches(std::string_view path) const {
  if (!valid_ || !path.ends_with(components_.back().ending)) return false;
  std::size_t next = 0;
  std::size_t after_stars = 0;
  std::string_view left_by_stars;
  while (!path.empty()) {
    if (next < components_.size() && components_[next].any_depth) {
      after_stars = ++next;
      left_by_stars = path;
    } else if (next < components_.size() && matches_name(components_[next], take_component(path))) {
      ++next;
    } else if (after_stars > 0) {
      take_component(left_by_stars);
      path = left_by_stars;
      next = after_stars;
    } else {
      return false;
    }
  }
  return next == components_.size();
}

}  // namespace banyan
