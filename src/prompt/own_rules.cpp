// What each agent loads is as its requests to a model show, which tests/e2e/agents/context.test.js checks.
#include "prompt/own_rules.h"

#include <algorithm>
#include <set>

#include "git/repository.h"

namespace banyan {
namespace {

/// Where an agent looks, besides its working directory.
enum class Reach { nowhere_else, repository, all_roots };

struct Habits {
  std::string_view agent;
  std::vector<std::string> instructions;  // the first that exists in a folder
  std::string rule_folder;
  Reach rule_reach;
  std::vector<std::string> skill_folders;
  Reach skill_reach;
};

const Habits* habits_of(std::string_view agent) {
  static const std::vector<Habits> all{
      {"claude", {"CLAUDE.md", "AGENTS.md"}, ".claude/rules/", Reach::repository, {".claude/"}, Reach::all_roots},
      {"codex", {"AGENTS.override.md", "AGENTS.md"}, "", Reach::repository, {".agents/"}, Reach::all_roots},
      {"gemini", {"GEMINI.md"}, "", Reach::nowhere_else, {".agents/"}, Reach::nowhere_else},
      {"qwen", {"AGENTS.md"}, "", Reach::repository, {".agents/"}, Reach::nowhere_else},
      {"opencode", {"AGENTS.md", "CLAUDE.md"}, "", Reach::repository, {".agents/", ".claude/"}, Reach::repository},
  };
  const auto found = std::ranges::find(all, agent, &Habits::agent);
  return found != all.end() ? &*found : nullptr;
}

bool is_reached(const Root& root, const Root& home, Reach reach) {
  if (&root == &home || reach == Reach::all_roots) return true;
  if (reach == Reach::nowhere_else || !is_within(home.path, root.path)) return false;
  const auto repository = enclosing_repository(home.path);
  return repository && is_within(root.path, repository->work_tree);
}

bool exists_at_or_above(fs::path directory, std::initializer_list<const char*> names) {
  for (std::error_code unreadable; directory.has_relative_path(); directory = directory.parent_path()) {
    if (std::ranges::any_of(names, [&](const char* name) { return fs::exists(directory / name, unreadable); }))
      return true;
  }
  return false;
}

/// Claude and OpenCode turn to their second name only if no folder on the way up has the first. In doubt they are
/// taken not to, since a rule sent twice does less harm than one that is lost.
bool uses_first_name_only(std::string_view agent, const fs::path& home) {
  if (agent == "opencode") return exists_at_or_above(home, {"AGENTS.md"});
  std::error_code unreadable;
  return agent == "claude" && (exists_at_or_above(home, {"CLAUDE.md", "CLAUDE.local.md"}) ||
                               fs::exists(home / ".claude/CLAUDE.md", unreadable));
}

/// Canonical, so that a link to a rule counts as that rule. Empty if the agent would find none.
fs::path instructions_file(const PromptSources& sources, const Root& root, const fs::path& folder,
                           const Habits& habits) {
  for (const std::string& name : habits.instructions) {
    try {
      const Location file = sources.locate(root, folder / name);
      if (status_if_present(file)) return file.path();
    } catch (const Error&) {
      break;
    }
    if (uses_first_name_only(habits.agent, sources.scope().primary().path)) break;
  }
  return {};
}

bool imports_agents_file(const Rule& rule) {
  const std::string text = '\n' + rule.text + '\n';
  return text.find("\n@AGENTS.md\n") != std::string::npos || text.find("\n@./AGENTS.md\n") != std::string::npos;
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
  const Habits* habits = habits_of(agent);
  if (habits == nullptr) return;
  const Root& home = sources.scope().primary();
  std::set<std::string> importing;
  for (Rule& rule : book.rules) {
    const Root* root = sources.scope().find(rule.root);
    if (root == nullptr || !is_reached(*root, home, habits->rule_reach)) continue;
    // An agent reads the folders on the way to its working directory. Those beneath it, only some do, at some times.
    if (!rule.folder.empty() && !is_within(home.path, rule.folder)) continue;
    const fs::path folder = rule.folder.empty() ? fs::path() : fs::path(rule.relative).parent_path();
    const bool in_folder = !habits->rule_folder.empty() && rule.relative.starts_with(habits->rule_folder) &&
                           rule.relative.ends_with(".md");
    rule.own = in_folder || rule.path == instructions_file(sources, *root, folder, *habits);
    if (rule.own && agent == "claude" && rule.relative == "CLAUDE.md" && imports_agents_file(rule)) {
      importing.insert(rule.root);
    }
  }
  for (Rule& rule : book.rules) rule.own |= rule.relative == "AGENTS.md" && importing.contains(rule.root);
  for (Skill& skill : book.skills) {
    const bool reached = is_reached(sources.scope().root(skill.root), home, habits->skill_reach);
    skill.own = reached && std::ranges::any_of(habits->skill_folders, [&](const std::string& folder) {
                  return skill.relative.starts_with(folder);
                });
  }
  spread_to_copies(book.rules);
  spread_to_copies(book.skills);
}

}  // namespace banyan
