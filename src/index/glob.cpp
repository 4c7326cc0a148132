#include "index/glob.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace banyan {
namespace {

constexpr std::size_t most_glob_alternatives = 1000;
constexpr std::size_t longest_glob = 4096;

Error invalid_glob(std::string_view pattern, std::string_view cause) {
  return {ErrorKind::usage, fmt::format("invalid glob {}: {}", pattern, cause),
          "Use *, **, ?, [a-z] and {a,b}. A backslash makes the next character literal."};
}

/// The positions of the first group's opening brace, its commas and its closing brace. None without a group.
std::vector<std::size_t> first_brace_group(const std::string& pattern) {
  std::vector<std::size_t> marks;
  int depth = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char byte = pattern[i];
    if (byte == '\\') ++i;
    if (byte == '[' && pattern.find(']', i + 2) != std::string::npos) i = pattern.find(']', i + 2);
    if (byte == '{') ++depth;
    if (depth == 1 && (byte == '{' || byte == ',' || byte == '}')) marks.push_back(i);
    if (byte == '}' && depth == 1) return marks;
    if (byte == '}' && depth > 1) --depth;
  }
  if (depth > 0) throw invalid_glob(pattern, "a { is not closed");
  return marks;
}

std::vector<std::string> expand_braces(std::string_view pattern) {
  std::vector<std::string> expanded;
  for (std::vector<std::string> pending{std::string(pattern)}; !pending.empty();) {
    std::string next = std::move(pending.back());
    pending.pop_back();
    const auto marks = first_brace_group(next);
    for (std::size_t i = 1; i < marks.size(); ++i) {
      pending.push_back(next.substr(0, marks.front()) + next.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                        next.substr(marks.back() + 1));
    }
    if (marks.empty()) expanded.push_back(std::move(next));
    if (expanded.size() + pending.size() > most_glob_alternatives) {
      throw invalid_glob(pattern, fmt::format("it has over {} alternatives", most_glob_alternatives));
    }
  }
  return expanded;
}

}  // namespace

Glob::Glob(std::string_view pattern) : inverted_(pattern.starts_with('!')) {
  if (pattern.empty()) throw Error(ErrorKind::usage, "the glob is empty", "Use ** for all files.");
  if (pattern.size() > longest_glob) {
    throw Error(ErrorKind::usage, fmt::format("the glob is over the limit of {} bytes", longest_glob));
  }
  for (std::string& alternative : expand_braces(pattern.substr(inverted_ ? 1 : 0))) {
    if (alternative.starts_with("../")) throw invalid_glob(pattern, "it cannot lead upwards; give a path instead");
    if (alternative.ends_with('/')) alternative += "**";
    auto& list = alternative.find('/') == std::string::npos ? for_names_ : for_paths_;
    if (alternative.starts_with("./")) alternative.erase(0, 1);
    alternative.erase(0, alternative.find_first_not_of('/'));
    if (!list.emplace_back(alternative, WildcardOptions{.characters = true}).is_valid()) {
      throw invalid_glob(pattern, "it has a malformed [class] or ends in a backslash");
    }
  }
}

bool Glob::may_match_name(std::string_view name) const {
  const auto may_end = [&](const Wildcard& pattern) { return name.ends_with(pattern.ending()); };
  return inverted_ || std::ranges::any_of(for_names_, may_end) || std::ranges::any_of(for_paths_, may_end);
}

bool Glob::matches(std::string_view relative_path) const {
  const auto any = [](const std::vector<Wildcard>& wildcards, std::string_view text) {
    return std::ranges::any_of(wildcards, [&](const Wildcard& wildcard) { return wildcard.matches(text); });
  };
  return inverted_ !=
         (any(for_names_, relative_path.substr(relative_path.rfind('/') + 1)) || any(for_paths_, relative_path));
}

}  // namespace banyan
