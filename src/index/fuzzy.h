#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

/// Scores paths against what someone typed. The characters of each word must occur in order. A word with a capital
/// is matched with case. Not for several threads at once.
class FuzzyMatcher {
 public:
  /// Throws if the query is over 256 bytes.
  explicit FuzzyMatcher(std::string_view query);

  /// Sets where the names that follow lie: empty, or a path that ends in a slash. A word that is the root's name
  /// counts as matched.
  void enter(std::string_view root, std::string_view directory);

  /// Higher is better; nothing if some word does not occur.
  std::optional<int> score(std::string_view name);

  /// Whether each word occurs unbroken in the path.
  bool occurs_whole(std::string_view name) const;

 private:
  struct Word {
    std::string text;
    bool with_case = false;
    bool names_root = false;
    std::size_t found_in_directory = 0;  // how many of its characters

    bool matches(std::size_t index, char letter) const;
    /// How many characters are found in all, given that `found` were before this text.
    std::size_t advance(std::size_t found, std::string_view haystack) const;
  };

  int score_word(const Word& word, std::string_view name);
  int best_alignment(const Word& word, std::string_view text, std::size_t name_start);

  struct Placement {
    int position;
    int score;
  };

  std::vector<Word> words_;
  std::string path_;
  std::size_t directory_size_ = 0;
  std::vector<Placement> previous_;  // where the character before can stand, and the best score for each place
  std::vector<Placement> current_;
};

}  // namespace banyan
