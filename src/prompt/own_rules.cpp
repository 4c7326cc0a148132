// What each agent loads is as its requests to a model show, which tests/e2e/agents/context.test.js checks.
#include "prompt/own_rules.h"
#include "prompt/agent_settings.h"

#include <algorithm>
#include <set>

#include "git/repository.h"

namespace banyan {
namespace {

/// Where an agent looks: in its working directory, from there up to the top of the repository, only at that top, or
/// in every root.
enum class Reach { home, repository, top, all_roots };

struct Habit {
  std::string place;  // a file, or a folder with its final slash
  Reach reach;
  bool once_read = false;  // in a folder beneath its working directory too, once its own tool reads a file there
};

struct Habits {
  std::vector<Habit> rules;
  std::vector<Habit> skills;
  bool reads_skill_groups = false;
  int import_hops = 0;
};

bool exists_at_or_above(fs::path directory, std::initializer_list<const char*> names) {
  for (std::error_code unreadable; directory.has_relative_path(); directory = directory.parent_path()) {
    if (std::ranges::any_of(names, [&](const char* name) { return fs::exists(directory / name, unreadable); }))
      return true;
  }
  return false;
}

// Claude and OpenCode turn to their second name only if no folder on the way up has the first. In doubt they are
// taken not to, since a rule sent twice does less harm than one that is lost.
Habits claude_habits(const fs::path& workplace) {
  using enum Reach;
  Habits habits{{{"CLAUDE.md", repository, true},
                 {".claude/CLAUDE.md", repository, true},
                 {"CLAUDE.local.md", repository, true},
                 {".claude/rules/", repository, true}},
                {{".claude/skills", all_roots}},
                false,
                4};
  if (!exists_at_or_above(workplace, {"CLAUDE.md", "CLAUDE.local.md"}) &&
      !entry_exists(workplace / ".claude/CLAUDE.md")) {
    habits.rules.push_back({"AGENTS.md", repository});
  }
  return habits;
}

Habits opencode_habits(const PromptSources& sources) {
  using enum Reach;
  const Root& primary = sources.scope().primary();
  Habits habits{{{"AGENTS.md", repository, true}}, {}, true};
  if (!exists_at_or_above(primary.path, {"AGENTS.md"})) habits.rules.push_back({"CLAUDE.md", repository});
  for (const std::string& file : opencode_instructions(sources, primary)) habits.rules.push_back({file, home});
  for (const char* place : {".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"}) {
    habits.skills.push_back({place, repository});
  }
  return habits;
}

/// Qwen is a fork of Gemini, and their settings can rename their files.
Habits gemini_family_habits(const PromptSources& sources, std::string_view agent) {
  using enum Reach;
  const bool is_qwen = agent == "qwen";
  auto names = context_file_names(sources, sources.scope().primary(), agent);
  if (names.empty()) names = users_context_file_names(sources.boundary.caller(), agent);
  if (names.empty())
    names = is_qwen ? std::vector<std::string>{"QWEN.md", "AGENTS.md"} : std::vector<std::string>{"GEMINI.md"};
  Habits habits{{}, {{".agents/skills", home}, {is_qwen ? ".qwen/skills" : ".gemini/skills", home}}, false, 5};
  for (const std::string& name : names) habits.rules.push_back({name, is_qwen ? repository : all_roots, !is_qwen});
  if (is_qwen) habits.rules.insert(habits.rules.end(), {{".qwen/QWEN.local.md", top}, {".qwen/rules/", top}});
  return habits;
}

Habits habits_of(const PromptSources& sources, std::string_view agent) {
  using enum Reach;
  if (agent == "claude") return claude_habits(sources.scope().primary().path);
  if (agent == "opencode") return opencode_habits(sources);
  if (agent == "gemini" || agent == "qwen") return gemini_family_habits(sources, agent);
  if (agent != "codex") return {};
  return {{{"AGENTS.override.md", repository}, {"AGENTS.md", repository}},
          {{".agents/skills", all_roots}, {".codex/skills", repository}},
          true};
}

/// An agent's working directory, and which folders it reads as it starts there.
class Workplace {
 public:
  explicit Workplace(const Scope& scope) : scope_(scope), home_(scope.primary().path) {
    const auto repository = enclosing_repository(home_);
    top_ = repository ? repository->work_tree : home_;
  }

  const fs::path& home() const { return home_; }
  const fs::path& top() const { return top_; }
  const fs::path& folder_of(const Guide& guide) const {
    return guide.folder.empty() ? scope_.root(guide.root).path : guide.folder;
  }

  /// A path in the guide's root, from the guide's folder.
  std::string in_folder(const Guide& guide, const std::string& relative) const {
    return (scope_.root(guide.root).path / relative).lexically_relative(folder_of(guide));
  }

  bool reaches(const Guide& guide, Reach reach) const {
    const fs::path& folder = folder_of(guide);
    if (reach == Reach::home || reach == Reach::top) return folder == (reach == Reach::home ? home_ : top_);
    return (reach == Reach::all_roots && guide.folder.empty()) || (is_within(home_, folder) && is_within(folder, top_));
  }

 private:
  const Scope& scope_;
  fs::path home_;
  fs::path top_;
};

/// An agent follows only so many imports in a row, and none that leaves `limit`.
void spread_to_imports(std::vector<Rule>& rules, const Rule& from, int hops, const fs::path& limit) {
  for (std::vector<const Rule*> level{&from}; hops > 0 && !level.empty(); --hops) {
    std::set<fs::path> imports;
    for (const Rule* rule : level) imports.insert(rule->imports.begin(), rule->imports.end());
    level.clear();
    for (Rule& rule : rules) {
      if (!imports.contains(rule.path) || !is_within(rule.path, limit)) continue;
      if (rule.patterns == from.patterns || from.applies == Applies::always) {
        rule.own |= from.own;
        rule.own_once_read |= from.own_once_read;
      }
      level.push_back(&rule);
    }
  }
}

template <class Guides>
void spread_to_copies(Guides& guides) {
  const auto original = [](const Guide& guide) { return guide.same_as.empty() ? guide.label : guide.same_as; };
  std::set<std::string> own;
  for (const Guide& guide : guides) {
    if (guide.own) own.insert(original(guide));
  }
  for (Guide& guide : guides) guide.own = own.contains(original(guide));
}

}  // namespace

void mark_own_rules(const PromptSources& sources, std::string_view agent, Rulebook& book) {
  const Habits habits = habits_of(sources, agent);
  if (habits.rules.empty()) return;
  const Workplace place(sources.scope());
  std::vector<const Rule*> loaded;
  for (Rule& rule : book.rules) {
    if (rule.root.empty() || rule.imported) continue;
    const std::string name = place.in_folder(rule, rule.relative);
    for (const Habit& habit : habits.rules) {
      if (habit.place.ends_with('/') ? !name.starts_with(habit.place) || !name.ends_with(".md") : name != habit.place)
        continue;
      rule.own |= place.reaches(rule, habit.reach);
      rule.own_once_read |= habit.once_read && !rule.folder.empty() && is_within(rule.folder, place.home());
    }
    // Qwen follows no import in its folder of rules.
    if ((rule.own || rule.own_once_read) && !name.starts_with(".qwen/rules/")) loaded.push_back(&rule);
  }
  for (const Rule* rule : loaded) {
    const fs::path& folder = place.folder_of(*rule);
    const fs::path& limit = agent == "claude" ? place.home() : is_within(folder, place.top()) ? place.top() : folder;
    spread_to_imports(book.rules, *rule, habits.import_hops, limit);
  }
  for (Skill& skill : book.skills) {
    const bool is_grouped = fs::path(skill.relative).parent_path().parent_path() != skill.place;
    skill.own =
        (!is_grouped || habits.reads_skill_groups) && std::ranges::any_of(habits.skills, [&](const Habit& habit) {
          return place.in_folder(skill, skill.place) == habit.place && place.reaches(skill, habit.reach);
        });
  }
  spread_to_copies(book.rules);
  spread_to_copies(book.skills);
}

}  // namespace banyan
