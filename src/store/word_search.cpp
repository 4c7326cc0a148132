#include "store/word_search.h"

#include <algorithm>

#include "base/text.h"

namespace banyan {

std::vector<std::string> query_words(std::string_view query) {
  std::string text(query);
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
  std::vector<std::string> words;
  for (const auto word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

bool is_indexed_word(std::string_view word) {
  return std::ranges::count_if(word, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; }) >= 3;
}

std::string fts_phrase(std::string_view word) {
  std::string phrase = "\"";
  for (const char c : word) phrase.append(c == '"' ? 2 : 1, c);
  return phrase + '"';
}

}  // namespace banyan
