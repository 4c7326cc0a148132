#include "prompt/mention.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view decimal_digits = "0123456789";

/// What follows an `@`.
struct Word {
  std::string text;            // without quotes and escapes
  std::size_t quoted_end = 0;  // text before this is never punctuation or a range
  std::size_t end = 0;         // in the prompt
  bool quote_open = false;
};

bool begins_with_break(std::string_view text) {
  constexpr std::array<std::string_view, 15> breaks{" ",  "\t", "\n", "\r", "`",  "\u00a0", "\u3000", "。",
                                                    "，", "、", "：", "；", "！", "？",     "—"};
  return std::ranges::any_of(breaks, [&](std::string_view each) { return text.starts_with(each); });
}

/// Not inside a word, as in an address, nor after a quote, as in `import "@/lib"`.
bool may_begin_mention(std::string_view before) {
  if (before.empty() || before.ends_with("\u00a0")) return true;
  if (std::string_view(" \t\r\n([{*").find(before.back()) != nowhere) return true;
  // Chinese and Japanese put no spaces between words.
  return before.size() >= 3 && static_cast<unsigned char>(before[before.size() - 3]) >= 0xE3 &&
         static_cast<unsigned char>(before[before.size() - 3]) <= 0xEF;
}

bool may_open_quote(std::string_view so_far) {
  if (so_far.ends_with('/')) so_far.remove_suffix(1);
  return so_far.empty() || (so_far.ends_with(':') && so_far.find_first_of(":/") == so_far.size() - 1);
}

Word read_word(std::string_view prompt, std::size_t at) {
  Word word;
  for (; at < prompt.size() && prompt[at] != '\n'; ++at) {
    const char byte = prompt[at];
    if (byte == '"' && (word.quote_open || may_open_quote(word.text))) {
      word.quote_open = !word.quote_open;
      word.quoted_end = word.text.size();
    } else if (word.quote_open && byte == '\\' && at + 1 < prompt.size() && prompt[at + 1] != '\n') {
      word.text += prompt[++at] == 'n' ? '\n' : prompt[at];
    } else if (!word.quote_open && begins_with_break(prompt.substr(at))) {
      break;
    } else {
      word.text += byte;
    }
  }
  word.end = at;
  return word;
}

/// A closing bracket stays if the word opened it, as in `app/[id]`.
std::string_view without_punctuation(std::string_view text) {
  constexpr std::array<std::string_view, 16> endings{".", ",",  ";",  ":", "!", "?", "'",  "\"",
                                                     "*", "'s", "’s", "’", "”", "…", "）", ">"};
  const auto unopened = [&](char open, char close) {
    return std::ranges::count(text, close) - std::ranges::count(text, open);
  };
  std::array extra{unopened('(', ')'), unopened('[', ']'), unopened('{', '}')};
  while (!text.empty()) {
    const auto* const ending = std::ranges::find_if(endings, [&](std::string_view e) { return text.ends_with(e); });
    const std::size_t bracket = std::string_view(")]}").find(text.back());
    if (ending != endings.end()) {
      text.remove_suffix(ending->size());
    } else if (bracket != nowhere && extra.at(bracket)-- > 0) {
      text.remove_suffix(1);
    } else {
      break;
    }
  }
  return text;
}

/// Takes a mark and the number after it off the end of the text.
std::optional<std::uint64_t> take_number(std::string_view& text, std::initializer_list<std::string_view> marks) {
  const std::string_view before = text.substr(0, text.find_last_not_of(decimal_digits) + 1);
  std::uint64_t number = 0;
  if (std::from_chars(text.data() + before.size(), text.data() + text.size(), number).ec != std::errc()) return {};
  for (const std::string_view mark : marks) {
    if (!before.ends_with(mark)) continue;
    text = before.substr(0, before.size() - mark.size());
    return number;
  }
  return {};
}

/// Takes `:10`, `:10-20`, `#L10-L20` or a compiler's `:10:5` off the end of the text.
std::optional<LineRange> take_range(std::string_view& text) {
  std::string_view rest = text;
  const auto last = take_number(rest, {"-", "-L", "–"});
  auto first = take_number(rest, {":", "#L"});
  if (!first) return {};
  if (const auto line = last ? std::nullopt : take_number(rest, {":"})) first = line;
  text = rest;
  return LineRange{*first, last.value_or(*first)};
}

bool is_hash(std::string_view text) {
  return text.size() >= 7 && text.size() <= 64 && text.find_first_not_of("0123456789abcdef") == nowhere;
}

std::optional<Mention> mention_in(const Word& word) {
  std::string_view tail = without_punctuation(std::string_view(word.text).substr(word.quoted_end));
  Mention mention{.lines = take_range(tail)};
  std::string_view text = std::string_view(word.text).substr(0, word.quoted_end + tail.size());
  if (const std::size_t colon = text.find_first_of(":/"); colon != nowhere && text[colon] == ':') {
    mention.root = text.substr(0, colon);
    text.remove_prefix(colon + 1);
    // `@https://…`, and a decorator such as `@route("a:/b")`.
    if (colon == 0 || text.starts_with("//") || mention.root.find('"') != nowhere) return {};
  }
  const bool rooted = !mention.root.empty();
  if (text.starts_with('/')) {
    text.remove_prefix(1);
  } else if (text == changes_keyword && !mention.lines) {
    mention.kind = MentionKind::changes;
    text = {};
  } else if (is_hash(text) && !mention.lines) {
    mention.kind = MentionKind::commit;
    mention.doubtful = text.find_first_of(decimal_digits) == nowhere || text.find_first_of("abcdef") == nowhere;
  } else if (rooted) {
    mention.doubtful = true;
  } else {
    return {};
  }
  mention.target = text;
  return mention;
}

/// Where the code span or fenced block that opens here ends. A span ends with its paragraph at the latest.
std::size_t end_of_code(std::string_view prompt, std::size_t at) {
  const char mark = prompt[at];
  const auto run_at = [&](std::size_t from) {
    return std::min(prompt.find_first_not_of(mark, from), prompt.size()) - from;
  };
  const std::size_t length = run_at(at);
  const std::size_t previous = at == 0 ? nowhere : prompt.find_last_not_of(" \t", at - 1);
  const bool fence = length >= 3 && (previous == nowhere || prompt[previous] == '\n');
  if (!fence && mark == '~') return at + length;
  for (std::size_t next = at + length; next < prompt.size();) {
    const std::size_t run = prompt[next] == mark ? run_at(next) : 0;
    if (run == length || (fence && run > length)) return next + run;
    if (!fence && (prompt.substr(next).starts_with("\n\n") || prompt.substr(next).starts_with("\n\r\n"))) break;
    next += std::max<std::size_t>(run, 1);
  }
  return fence ? prompt.size() : at + length;
}

/// Calls `visit(start, word)` for each word outside code that begins with `@`.
template <class Visit>
void visit_words(std::string_view prompt, Visit visit) {
  for (std::size_t at = 0; (at = prompt.find_first_of("@`~", at)) != nowhere;) {
    if (prompt[at] != '@') {
      at = end_of_code(prompt, at);
    } else if (may_begin_mention(prompt.substr(0, at))) {
      const Word word = read_word(prompt, at + 1);
      visit(at, word);
      at = word.end;
    } else {
      ++at;
    }
  }
}

std::string quoted_if_needed(std::string_view text) {
  const auto plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("/._-+").find(static_cast<char>(byte)) != nowhere;
  };
  if (std::ranges::all_of(text, plain) && !text.ends_with('.')) return std::string(text);
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\' || byte == '\n') quoted += '\\';
    quoted += byte == '\n' ? 'n' : byte;
  }
  return quoted + '"';
}

std::string mention_start(std::string_view root) { return root.empty() ? "@" : '@' + quoted_if_needed(root) + ':'; }

}  // namespace

std::vector<Mention> find_mentions(std::string_view prompt) {
  std::vector<Mention> mentions;
  visit_words(prompt, [&](std::size_t start, const Word& word) {
    auto mention = mention_in(word);
    if (!mention || (word.quote_open && mention->doubtful)) return;
    if (word.quote_open) {
      throw Error(ErrorKind::refused,
                  "the quote is not closed in " + std::string(utf8_prefix(prompt.substr(start, word.end - start), 200)),
                  "Close it on the same line, as in @web:\"/my notes.md\".");
    }
    mentions.push_back(std::move(*mention));
  });
  return mentions;
}

std::string path_mention(std::string_view root, std::string_view path) {
  return mention_start(root) + quoted_if_needed('/' + std::string(path));
}

std::string changes_mention(std::string_view root) { return mention_start(root).append(changes_keyword); }

std::optional<UnfinishedMention> unfinished_mention(std::string_view text) {
  std::optional<UnfinishedMention> found;
  visit_words(text, [&](std::size_t start, const Word& word) {
    if (word.end == text.size()) found = UnfinishedMention{start, word.text};
  });
  return found;
}

}  // namespace banyan
