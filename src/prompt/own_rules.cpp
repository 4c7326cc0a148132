// What each agent loads is as its requests to a model show, which tests/e2e/agents/context.test.js checks.
#include "prompt/own_rules.h"

#include <algorithm>
#include <set>

namespace banyan {
namespace {

struct Habits {
  std::string_view agent;
  std::vector<std::string> instructions;  // the first that exists in its working directory
  std::string above;                      // in the rest of its repository too
  std::string rule_folder;
  std::vector<std::string> skill_folders;
  bool skills_of_all_roots = false;
};

const Habits* habits_of(std::string_view agent) {
  static const std::vector<Habits> all{
      {"claude", {"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"}, "CLAUDE.md", ".claude/rules/", {".claude/"}, true},
      {"codex", {"AGENTS.override.md", "AGENTS.md"}, "AGENTS.md", "", {".agents/"}, true},
      {"gemini", {"GEMINI.md"}, "", "", {".agents/"}},
      {"qwen", {"AGENTS.md"}, "", "", {".agents/"}},
      {"opencode", {"AGENTS.md", "CLAUDE.md"}, "", "", {".agents/", ".claude/"}},
  };
  const auto found = std::ranges::find(all, agent, &Habits::agent);
  return found != all.end() ? &*found : nullptr;
}

/// Canonical, so that a link to a rule counts as that rule. Empty if the agent would find none.
fs::path instructions_file(const PromptSources& sources, const Habits& habits) {
  for (const std::string& name : habits.instructions) {
    try {
      const Location file = sources.locate(sources.scope().primary(), name);
      if (status_if_present(file)) return file.path();
    } catch (const Error&) {
      break;
    }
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
  const fs::path instructions = instructions_file(sources, *habits);
  std::set<std::string> importing;
  for (Rule& rule : book.rules) {
    const Root* root = sources.scope().find(rule.root);
    if (root == nullptr) continue;
    const bool is_above = root->kind == RootKind::repository && is_within(home.path, root->path);
    const bool in_folder = !habits->rule_folder.empty() && rule.relative.starts_with(habits->rule_folder) &&
                           rule.relative.ends_with(".md");
    rule.own =
        (root == &home && (rule.path == instructions || in_folder)) || (is_above && rule.relative == habits->above);
    if (rule.own && agent == "claude" && rule.relative == "CLAUDE.md" && imports_agents_file(rule)) {
      importing.insert(rule.root);
    }
  }
  for (Rule& rule : book.rules) rule.own |= rule.relative == "AGENTS.md" && importing.contains(rule.root);
  for (Skill& skill : book.skills) {
    const Root& root = sources.scope().root(skill.root);
    const bool reached = &root == &home || (habits->skills_of_all_roots && root.kind != RootKind::repository);
    skill.own = reached && std::ranges::any_of(habits->skill_folders, [&](const std::string& folder) {
                  return skill.relative.starts_with(folder);
                });
  }
  spread_to_copies(book.rules);
  spread_to_copies(book.skills);
}

}  // namespace banyan
