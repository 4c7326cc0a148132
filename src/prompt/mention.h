#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The syntax of mentions, which docs/prompts.md gives. Nothing here looks at a file.
namespace banyan {

enum class MentionKind { path, changes, commit };

struct LineRange {
  std::uint64_t first = 1;
  std::uint64_t last = 1;

  bool operator==(const LineRange&) const = default;
};

struct Mention {
  MentionKind kind = MentionKind::path;
  std::string root;    // empty for every root
  std::string target;  // a path without its first slash, or a hash
  std::optional<LineRange> lines;
  bool doubtful = false;  // `@update:value` or `@defaced`: ordinary text unless there is such a root or commit

  bool operator==(const Mention&) const = default;
};

inline constexpr std::string_view changes_keyword = "git-changes";

/// In order, with repeats. Throws if a mention's quote is not closed.
std::vector<Mention> find_mentions(std::string_view prompt);

/// What `find_mentions` reads back as this root and path, quoted only where it must be.
std::string path_mention(std::string_view root, std::string_view path);
std::string changes_mention(std::string_view root);

struct UnfinishedMention {
  std::size_t start = 0;  // of its `@`
  std::string text;       // what follows, without quotes
};

/// The word that begins with `@` and runs to the end of the text, if there is one.
std::optional<UnfinishedMention> unfinished_mention(std::string_view text);

}  // namespace banyan
