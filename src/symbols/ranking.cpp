#include "symbols/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "symbols/definitions.h"
#include "symbols/file_purpose.h"

namespace banyan {
namespace {

constexpr std::array<double, 6> weight_of_role{0.4, 0, 0.3, 0.25, 1, 1.5};
constexpr double unused_name_score = 0.1;
constexpr double repeated_declaration_weight = 0.05;
constexpr double decay_within_file = 0.25;  // so that one large file does not fill the map
constexpr double test_weight = 1e-7;        // puts tests and examples after all source

// Each outweighs any number of references, and the one below it.
constexpr double focused_symbol_bonus = 1e18;
constexpr double focused_file_bonus = 1e12;
constexpr double used_by_focus_bonus = 1e6;

bool ranks_higher(const RankedName& a, const RankedName& b) {
  return std::tie(b.score, a.file, a.name) < std::tie(a.score, b.file, b.name);
}

bool path_in_focus(std::string_view path, std::string_view item) {
  if (path.starts_with(item) && (path.size() == item.size() || path[item.size()] == '/')) return true;
  return path.size() > item.size() && path.ends_with(item) && path[path.size() - item.size() - 1] == '/';
}

class NameRanker {
 public:
  NameRanker(RootSymbols& symbols, const std::vector<const SourceEntry*>& files, const ReferenceCounts& counts)
      : symbols_(symbols), files_(files), counts_(counts), definers_(counts.capacity()), near_(files.size()) {}

  bool focus_on(const std::string& item) {
    bool found = false;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      if (!path_in_focus(files_[file]->first, item)) continue;
      add_to_focus(file, focused_file_bonus);
      found = true;
    }
    return found || symbols_.top().find(item) || (!name_parts(item).empty() && focus_on_symbol(SymbolName(item)));
  }

  Ranking rank(std::size_t wanted) {
    const std::size_t total = find_used_names();
    for (std::size_t file = 0; file < files_.size(); ++file) {
      std::vector<RankedName> names = score_file(file, best_.size() < wanted ? 0 : best_.front().score);
      std::ranges::sort(names, ranks_higher);
      for (std::size_t place = 0; place < names.size(); ++place) {
        names[place].score /= 1 + decay_within_file * static_cast<double>(place);
        if (!offer(names[place], wanted)) break;
      }
    }
    std::ranges::sort(best_, ranks_higher);
    return {std::move(best_), total};
  }

 private:
  struct Definers {
    int defining = 0;
    int declaring = 0;
    int in_tests = 0;
  };

  struct UsedName {
    NameKey name;
    std::size_t slot;
  };

  bool focus_on_symbol(const SymbolName& name) {
    bool found = false;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      const SourceEntry& entry = *files_[file];
      if (std::ranges::none_of(name.keys(), [&](NameKey key) { return entry.second.defines(key); })) continue;
      symbols_.record(entry.second.key).for_each_symbol([&](const Symbol& symbol) {
        if (!name.matches(symbol, entry.first)) return;
        focused_.emplace(file, key_of(symbol.name));
        add_to_focus(file, used_by_focus_bonus);
        found = true;
      });
    }
    return found;
  }

  void add_to_focus(std::size_t file, double bonus) {
    const ContentKey key = files_[file]->second.key;
    if (near_[file] == 0 && key != 0) {
      for (const NameKey name : symbols_.record(key).referenced()) used_by_focus_.insert(name);
    }
    near_[file] = std::max(near_[file], bonus);
  }

  /// Counts the files that define each used name, and returns the number of all names that a map may show.
  std::size_t find_used_names() {
    std::vector<NameKey> names;
    std::size_t total = 0;
    used_.resize(files_.size());
    is_test_.resize(files_.size());
    for (std::size_t file = 0; file < files_.size(); ++file) {
      names.clear();
      is_test_[file] = is_test_or_example(files_[file]->first);
      for (const NameKey name : files_[file]->second.names) {
        if (role_in(name) != Role::detail) ++total;
        if (!counts_.may_hold(name)) continue;
        counts_.prefetch(name);
        names.push_back(name);
      }
      for (const NameKey name : names) {
        const Role role = role_in(name);
        const std::size_t slot = counts_.slot_of(without_role(name));
        if (counts_.count_at(slot) == 0) continue;
        Definers& definers = definers_[slot];
        ++(is_test_[file] ? definers.in_tests : role == Role::declaration ? definers.declaring : definers.defining);
        if (role != Role::detail && role != Role::private_to_file) used_[file].push_back({name, slot});
      }
    }
    return total;
  }

  double score_of(const UsedName& used, std::size_t file) const {
    // A word such as "size" is mostly some other "size".
    const double uses = counts_.count_at(used.slot);
    double score = (used.name & plain_word_bit) != 0 ? std::sqrt(uses) : uses;
    // The more files have the name, the less likely that any use means this one, or any of them.
    const bool declares = role_in(used.name) == Role::declaration;
    const Definers& definers = definers_[used.slot];
    const double rivals =
        (declares ? definers.declaring : definers.defining) + (is_test_[file] ? definers.in_tests : 0);
    score /= rivals * rivals;
    if (declares && definers.defining > 0) score *= repeated_declaration_weight;
    if (used_by_focus_.contains(without_role(used.name))) score *= used_by_focus_bonus;
    return score;
  }

  /// Leaves out what cannot beat `floor`.
  std::vector<RankedName> score_file(std::size_t file, double floor) const {
    std::vector<RankedName> scored;
    const auto add = [&](NameKey name, double by_uses) {
      const double weight = weight_of_role.at(name & role_bits);
      double score = weight * (unused_name_score + by_uses + near_[file]);
      if (near_[file] == 0 && is_test_[file]) score *= test_weight;
      if (near_[file] > 0 && focused_.contains({file, without_role(name)})) score += focused_symbol_bonus;
      if (score > floor) scored.push_back({score, file, name});
    };
    auto used = used_[file].begin();
    if (near_[file] == 0 && floor >= unused_name_score * weight_of_role.back()) {
      for (; used != used_[file].end(); ++used) add(used->name, score_of(*used, file));
      return scored;
    }
    for (const NameKey name : files_[file]->second.names) {
      add(name, used != used_[file].end() && used->name == name ? score_of(*used++, file) : 0);
    }
    return scored;
  }

  bool offer(const RankedName& name, std::size_t wanted) {
    if (best_.size() == wanted) {
      if (!ranks_higher(name, best_.front())) return false;
      std::ranges::pop_heap(best_, ranks_higher);
      best_.pop_back();
    }
    best_.push_back(name);
    std::ranges::push_heap(best_, ranks_higher);
    return true;
  }

  RootSymbols& symbols_;
  const std::vector<const SourceEntry*>& files_;
  const ReferenceCounts& counts_;
  std::vector<Definers> definers_;           // by slot
  std::vector<double> near_;                 // by file: its bonus from the focus
  std::vector<std::vector<UsedName>> used_;  // by file
  std::vector<bool> is_test_;                // by file
  std::set<std::pair<std::size_t, NameKey>> focused_;
  std::unordered_set<NameKey> used_by_focus_;
  std::vector<RankedName> best_;  // a heap, the worst on top
};

}  // namespace

Ranking rank_names(RootSymbols& symbols, const std::vector<const SourceEntry*>& files, const ReferenceCounts& counts,
                   const std::vector<std::string>& focus, std::size_t wanted) {
  NameRanker ranker(symbols, files, counts);
  std::vector<std::string> unmatched;
  for (const std::string& item : focus) {
    if (!ranker.focus_on(item)) unmatched.push_back(item);
  }
  Ranking ranking = ranker.rank(wanted);
  ranking.unmatched_focus = std::move(unmatched);
  return ranking;
}

}  // namespace banyan
