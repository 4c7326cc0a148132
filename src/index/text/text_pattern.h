#pragma once

#include <memory>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace banyan {

struct TextPattern {
  std::string text;  // RE2 syntax
  bool ignore_case = false;
  bool fixed = false;
  bool multiline = false;  // a match may span lines, and then each of them matches

  /// Throws if it is malformed.
  std::unique_ptr<const re2::RE2> compile() const;

  /// Whether it names CR, and so is to see a file's line ends as they are.
  bool names_return() const;

  /// Whether a line may match in its file and not in a part of that file, or the other way round.
  bool needs_whole_files() const;
};

/// Literals of which a matching line holds at least one, in any ASCII case. Each has two bytes or more.
using Alternatives = std::vector<std::string>;

/// What every match holds: one of each set, the most telling set first. Empty if nothing is certain.
/// It does not hold for text in which `folds_into_ascii`.
std::vector<Alternatives> required_literals(const TextPattern& pattern);

/// Whether the text has a Kelvin sign or a long s, which are other cases of k and s.
bool folds_into_ascii(std::string_view text);

}  // namespace banyan
