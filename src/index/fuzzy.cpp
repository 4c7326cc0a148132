#include "index/fuzzy.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t longest_fuzzy_query = 256;

constexpr int component_start_bonus = 12;
constexpr int word_start_bonus = 9;
constexpr int run_bonus = 10;
constexpr int name_letter_bonus = 2;
constexpr int gap_penalty = 4;  // and one more for each character that is skipped
constexpr int within_name_bonus = 16;
constexpr int whole_stem_bonus = 24;
constexpr int whole_name_bonus = 32;
constexpr int no_alignment = -1'000'000;

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_small_letter(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_decimal(char letter) { return letter >= '0' && letter <= '9'; }

int start_bonus(std::string_view text, std::size_t position) {
  if (position == 0 || text[position - 1] == '/') return component_start_bonus;
  const char before = text[position - 1];
  const char here = text[position];
  const bool starts_word = before == '_' || before == '-' || before == '.' || before == ' ' || before == ',' ||
                           (is_capital(here) && is_small_letter(before)) || (is_decimal(here) && !is_decimal(before));
  return starts_word ? word_start_bonus : 0;
}

}  // namespace

FuzzyMatcher::FuzzyMatcher(std::string_view query) {
  if (query.size() > longest_fuzzy_query) {
    throw Error(ErrorKind::usage, "the query is over 256 bytes", "Give a few letters of the file's name.");
  }
  for (std::string_view word : split(trim(query), ' ')) {
    if (word.starts_with("./")) word.remove_prefix(2);
    if (!word.empty()) words_.push_back({std::string(word), std::ranges::any_of(word, is_capital)});
  }
}

bool FuzzyMatcher::Word::matches(std::size_t index, char letter) const {
  return text[index] == (!with_case && is_capital(letter) ? letter + ('a' - 'A') : letter);
}

std::size_t FuzzyMatcher::Word::advance(std::size_t found, std::string_view haystack) const {
  for (const char letter : haystack) {
    if (found == text.size()) break;
    if (matches(found, letter)) ++found;
  }
  return found;
}

void FuzzyMatcher::enter(std::string_view root, std::string_view directory) {
  path_ = directory;
  directory_size_ = directory.size();
  for (Word& word : words_) {
    word.names_root = words_.size() > 1 && word.text == root;
    word.found_in_directory = word.advance(0, directory);
  }
}

std::optional<int> FuzzyMatcher::score(std::string_view name) {
  for (const Word& word : words_) {
    if (!word.names_root && word.advance(word.found_in_directory, name) < word.text.size()) return std::nullopt;
  }
  int total = 0;
  for (const Word& word : words_) {
    const int as_root = word.names_root ? run_bonus * static_cast<int>(word.text.size()) : no_alignment;
    const bool in_path = !word.names_root || word.advance(word.found_in_directory, name) == word.text.size();
    total += in_path ? std::max(as_root, score_word(word, name)) : as_root;
  }
  return total;
}

bool FuzzyMatcher::occurs_whole(std::string_view name) const {
  const std::string path = path_.substr(0, directory_size_).append(name);
  return std::ranges::all_of(words_, [&](const Word& word) {
    for (std::size_t at = 0; at + word.text.size() <= path.size(); ++at) {
      if (word.advance(0, std::string_view(path).substr(at, word.text.size())) == word.text.size()) return true;
    }
    return word.names_root;
  });
}

int FuzzyMatcher::score_word(const Word& word, std::string_view name) {
  int best = no_alignment;
  if (word.advance(0, name) == word.text.size()) best = best_alignment(word, name, 0) + within_name_bonus;
  const int unbroken = (run_bonus + name_letter_bonus) * static_cast<int>(word.text.size());
  if (best < unbroken && word.found_in_directory > 0) {
    path_.resize(directory_size_);
    path_ += name;
    best = std::max(best, best_alignment(word, path_, directory_size_));
  }

  // What follows the word's last slash may be the very name, with or without its extension.
  const std::size_t last = word.text.rfind('/') + 1;
  const std::size_t size = word.text.size() - last;
  const bool whole = size == name.size() || (size > 0 && size < name.size() && name[size] == '.');
  if (whole && word.advance(last, name.substr(0, size)) == word.text.size()) {
    best += size == name.size() ? whole_name_bonus : whole_stem_bonus;
  }
  return best;
}

int FuzzyMatcher::best_alignment(const Word& word, std::string_view text, std::size_t name_start) {
  previous_.clear();
  for (std::size_t index = 0; index < word.text.size(); ++index) {
    current_.clear();
    std::size_t passed = 0;
    int best_far = no_alignment;  // over the placements passed, of score plus position, so that a gap is a subtraction
    for (std::size_t at = index == 0 ? 0 : previous_.front().position + 1; at < text.size(); ++at) {
      if (!word.matches(index, text[at])) continue;
      const int position = static_cast<int>(at);
      for (; passed < previous_.size() && previous_[passed].position < position; ++passed) {
        best_far = std::max(best_far, previous_[passed].score + previous_[passed].position);
      }
      const int start = start_bonus(text, at);
      int score = index == 0 ? start : best_far - position - gap_penalty + start;
      if (passed > 0 && previous_[passed - 1].position + 1 == position) {
        score = std::max(score, previous_[passed - 1].score + std::max(run_bonus, start));
      }
      current_.push_back({position, score + (at >= name_start ? name_letter_bonus : 0)});
    }
    std::swap(previous_, current_);
  }
  return std::ranges::max(previous_, {}, &Placement::score).score;
}

}  // namespace banyan
