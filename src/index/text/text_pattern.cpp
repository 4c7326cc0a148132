#include "index/text/text_pattern.h"

#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::string_view each_line = "(?m)";
constexpr std::size_t shortest_literal = 2;

RE2::Options regex_options(const TextPattern& pattern) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_never_nl(!pattern.multiline);
  options.set_never_capture(true);
  options.set_case_sensitive(!pattern.ignore_case);
  options.set_literal(pattern.fixed);
  options.set_max_mem(32 << 20);
  return options;
}

bool has_escape(const TextPattern& pattern, std::string_view letters) {
  for (std::size_t i = 0; !pattern.fixed && i + 1 < pattern.text.size(); ++i) {
    if (pattern.text[i] != '\\') continue;
    if (letters.find(pattern.text[++i]) != std::string_view::npos) return true;
  }
  return false;
}

/// RE2 gives atoms in lower case, so only a run of ASCII and of scripts without case is sure to be in the text.
std::string longest_certain_run(std::string_view atom) {
  std::string_view best;
  std::size_t start = 0;
  for (std::size_t i = 0; i < atom.size();) {
    const auto lead = static_cast<unsigned char>(atom[i]);
    const bool cjk = lead >= 0xE3 && lead <= 0xED && lead != 0xEA;
    i += cjk ? 3 : 1;
    if ((lead >= 0x80 && !cjk) || lead == '\n') start = i;
    if (i - start > best.size()) best = atom.substr(start, i - start);
  }
  return std::string(best);
}

/// RE2 keeps its tree of ANDs and ORs to itself, and only says whether a set of atoms satisfies it. A set of
/// alternatives is one whose absence alone fails it; this finds a small one among those that are `open`.
std::vector<int> find_alternatives(const re2::FilteredRE2& filter, std::vector<int> present,
                                   const std::vector<int>& open) {
  const auto satisfied = [&] {
    std::vector<int> regexes;
    filter.AllPotentials(present, &regexes);
    return !regexes.empty();
  };
  std::vector<int> needed;
  if (satisfied()) return needed;
  for (const int atom : open) {
    present.push_back(atom);
    if (!satisfied()) continue;
    present.pop_back();
    needed.push_back(atom);
  }
  return needed;
}

}  // namespace

std::unique_ptr<const RE2> TextPattern::compile() const {
  if (!multiline && text.find('\n') != std::string::npos) {
    throw Error(ErrorKind::usage, "the pattern holds a line break, but a match lies within one line",
                "Set multiline (-U).");
  }
  auto regex = std::make_unique<const RE2>(fixed ? text : std::string(each_line) + text, regex_options(*this));
  if (regex->ok()) return regex;
  std::string cause = regex->error();
  if (const auto added = cause.find(each_line); added != std::string::npos) cause.erase(added, each_line.size());
  throw Error(ErrorKind::usage, "invalid pattern: " + std::string(utf8_prefix(cause, 500)),
              "The syntax is RE2's, without lookaround or backreferences. For literal text, set fixed (-F).");
}

bool TextPattern::names_return() const { return text.find('\r') != std::string::npos || has_escape(*this, "r"); }

bool TextPattern::needs_whole_files() const {
  static const RE2 single_line_flag(R"(\(\?\w*-\w*m)");
  return multiline || names_return() || has_escape(*this, "Az") ||
         (!fixed && RE2::PartialMatch(text, single_line_flag));
}

std::vector<Alternatives> required_literals(const TextPattern& pattern) {
  constexpr std::size_t most_atoms = 512;
  re2::FilteredRE2 filter(shortest_literal);
  int id = 0;
  if (pattern.names_return() || filter.Add(pattern.text, regex_options(pattern), &id) != RE2::NoError) return {};
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  if (atoms.size() > most_atoms) return {};

  std::vector<int> present;
  std::vector<int> open;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    atoms[i] = longest_certain_run(atoms[i]);
    (atoms[i].size() < shortest_literal ? present : open).push_back(static_cast<int>(i));
  }
  // The shortest are given up first, which leaves the longest in the first set.
  std::ranges::stable_sort(open, {}, [&](int atom) { return atoms[atom].size(); });
  // The index looks for all the sets in one block of lines.
  const std::size_t most_sets = pattern.multiline ? 1 : 4;
  std::vector<Alternatives> required;
  for (auto set = find_alternatives(filter, present, open); !set.empty() && required.size() < most_sets;
       set = find_alternatives(filter, present, open)) {
    Alternatives& literals = required.emplace_back();
    for (const int atom : set) {
      literals.push_back(atoms[atom]);
      present.push_back(atom);
      std::erase(open, atom);
    }
  }
  return required;
}

bool folds_into_ascii(std::string_view text) {
  return text.find("\u212A") != std::string_view::npos || text.find("\u017F") != std::string_view::npos;
}

}  // namespace banyan
