#include "signing/payload.h"

#include <algorithm>
#include <array>
#include <deque>

#include "base/text.h"
#include "git/repository.h"

namespace banyan {
namespace {

using HeaderLines = std::deque<std::string_view>;

/// The value of the first line, which is removed, if it has this name.
std::optional<std::string_view> take_header(HeaderLines& lines, std::string_view name) {
  if (lines.empty() || !lines.front().starts_with(std::string(name) + ' ')) return std::nullopt;
  const std::string_view value = lines.front().substr(name.size() + 1);
  lines.pop_front();
  return value;
}

bool is_digits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

/// `Name <address>` of `Name <address> SECONDS +ZONE`.
std::optional<std::string> person_in(std::string_view line) {
  const std::size_t end = line.find("> ");
  if (end == std::string_view::npos || std::ranges::count(line, '<') != 1 || std::ranges::count(line, '>') != 1) {
    return std::nullopt;
  }
  const auto time = split(line.substr(end + 2), ' ');
  const bool dated = time.size() == 2 && is_digits(time[0]) && (time[1].starts_with('+') || time[1].starts_with('-')) &&
                     is_digits(time[1].substr(1));
  return dated ? std::optional(std::string(line.substr(0, end + 1))) : std::nullopt;
}

std::optional<std::string> committer_in(HeaderLines lines) {
  while (const auto parent = take_header(lines, "parent")) {
    if (!is_object_id(*parent)) return std::nullopt;
  }
  // Not examined further: a rebase keeps the author line of an old commit, however odd it is.
  if (!take_header(lines, "author")) return std::nullopt;
  const auto committer = take_header(lines, "committer");
  // Other headers, such as `mergetag`, may follow. Programs disagree on which of two committers counts.
  static constexpr auto single = std::to_array<std::string_view>({"tree", "parent", "author", "committer"});
  const bool repeats = std::ranges::any_of(
      lines, [](std::string_view line) { return std::ranges::count(single, line.substr(0, line.find(' '))) > 0; });
  if (!committer || repeats || (!lines.empty() && lines.front().starts_with(' '))) return std::nullopt;
  return person_in(*committer);
}

std::optional<std::string> tagger_in(HeaderLines lines) {
  const std::string_view type = take_header(lines, "type").value_or("");
  if (type != "commit" && type != "tag" && type != "tree" && type != "blob") return std::nullopt;
  if (!take_header(lines, "tag")) return std::nullopt;
  const auto tagger = take_header(lines, "tagger");
  return tagger && lines.empty() ? person_in(*tagger) : std::nullopt;
}

}  // namespace

std::optional<std::string> signatory_of(std::string_view payload) {
  const std::size_t end = payload.find("\n\n");
  if (end == std::string_view::npos || payload.find('\0') != std::string_view::npos) return std::nullopt;
  const auto headers = split(payload.substr(0, end), '\n');
  HeaderLines lines(headers.begin(), headers.end());
  if (const auto tree = take_header(lines, "tree")) return is_object_id(*tree) ? committer_in(lines) : std::nullopt;
  return is_object_id(take_header(lines, "object").value_or("")) ? tagger_in(lines) : std::nullopt;
}

}  // namespace banyan
