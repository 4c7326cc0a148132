#include "prompt/rules.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "index/ignore_files.h"
#include "prompt/agent_settings.h"
#include "prompt/guide_reader.h"
#include "prompt/own_rules.h"

namespace banyan {
namespace {

// Files and folders, at the top of a root or in any folder of it.
constexpr std::array rule_places{"AGENTS.md",
                                 "AGENTS.override.md",
                                 "CLAUDE.md",
                                 ".claude/CLAUDE.md",
                                 "CLAUDE.local.md",
                                 "GEMINI.md",
                                 "QWEN.md",
                                 ".qwen/QWEN.local.md",
                                 ".agents/rules",
                                 ".claude/rules",
                                 ".qwen/rules",
                                 ".clinerules",
                                 ".cursorrules",
                                 ".cursor/rules",
                                 ".windsurfrules",
                                 ".windsurf/rules",
                                 ".github/copilot-instructions.md",
                                 ".github/instructions"};
constexpr std::array skill_places{".agents/skills",   ".claude/skills",   ".codex/skills",   ".gemini/skills",
                                  ".qwen/skills",     ".opencode/skills", ".opencode/skill", ".cursor/skills",
                                  ".windsurf/skills", ".github/skills"};

/// Those of the places that begin with something that is there, relative to the root. Most folders have none.
std::vector<std::string> places_in(const Root& root, const fs::path& folder, std::span<const char* const> places) {
  const Fd directory = try_open_canonical(folder);
  const auto is_there = [&](std::string_view place) {
    return try_status(directory, std::string(place.substr(0, place.find('/')))).has_value();
  };
  std::vector<std::string> found;
  for (const std::string_view place : places) {
    if (!is_there(place) || (place == "AGENTS.md" && is_there("AGENTS.override.md"))) continue;
    found.push_back((folder / place).lexically_relative(root.path));
  }
  return found;
}

/// No session's boundary reaches Banyan's own directories, so the folder gets one of its own.
void read_global_rules(const PromptSources& sources, Rulebook& book) {
  const fs::path folder = sources.directories.config / "rules";
  std::error_code missing;
  const Root root{.name = "rules", .path = fs::canonical(folder, missing), .spelling = folder, .writable = false};
  if (missing) return;
  const PromptSources global({.roots = {root}}, sources.directories, sources.boundary.caller(), sources.stop);
  GuideReader(global, root, {}, book, true).read_rules("");
}

void read_subfolder(const PromptSources& sources, const Root& root, const fs::path& folder, Rulebook& book) {
  const auto rules = places_in(root, folder, rule_places);
  const auto skills = places_in(root, folder, skill_places);
  // What an installed package tells its own developers is no rule of this root.
  if ((rules.empty() && skills.empty()) || is_ignored_folder(folder, root.path, sources.boundary.caller())) return;
  GuideReader reader(sources, root, folder, book);
  for (const std::string& place : rules) reader.read_rules(place);
  for (const std::string& place : skills) reader.read_skills(place);
}

/// The outer folders come first, so that the nearest rule has the last word.
void read_rules_on_the_way(const PromptSources& sources, const std::vector<fs::path>& files, Rulebook& book) {
  std::set<fs::path> folders;
  for (const fs::path& file : files) {
    std::error_code unreadable;
    fs::path folder = fs::is_directory(file, unreadable) ? file : file.parent_path();
    for (; folder.has_relative_path(); folder = folder.parent_path()) folders.insert(folder);
  }
  for (const fs::path& folder : folders) {
    const Root* root = sources.scope().owner(folder);
    if (root != nullptr && root->path != folder) read_subfolder(sources, *root, folder, book);
  }
}

}  // namespace

bool Rule::matches(const Scope& scope, const fs::path& file) const {
  if (!folder.empty() && (globs.empty() || !is_within(file, folder))) return is_within(file, folder);
  const Root* base = root.empty() ? scope.owner(file) : scope.find(root);
  if (base == nullptr || !is_within(file, base->path)) return false;
  const std::string inside = file.lexically_relative(folder.empty() ? base->path : folder);
  // As in an ignore file, the last pattern that matches decides.
  bool taken = !patterns.empty() && patterns.front().starts_with('!');
  for (std::size_t i = 0; i < globs.size(); ++i) {
    if (globs[i].matches(inside)) taken = !patterns[i].starts_with('!');
  }
  return taken;
}

Rulebook read_rulebook(const PromptSources& sources, std::string_view agent, const std::vector<fs::path>& files) {
  Rulebook book;
  read_global_rules(sources, book);
  for (const Root* root : sources.scope().search_order()) {
    GuideReader reader(sources, *root, {}, book);
    for (const auto& place : places_in(*root, root->path, rule_places)) reader.read_rules(place);
    for (const auto& named : {context_file_names(sources, *root, "gemini"), context_file_names(sources, *root, "qwen"),
                              opencode_instructions(sources, *root)}) {
      for (const std::string& file : named) {
        if (entry_type(root->path / file) != fs::file_type::directory) reader.read_rules(file);
      }
    }
    for (const auto& place : places_in(*root, root->path, skill_places)) reader.read_skills(place);
  }
  read_rules_on_the_way(sources, files, book);
  mark_own_rules(sources, agent, book);
  return book;
}

Rulebook read_rules_over(const PromptSources& sources, std::string_view agent, const fs::path& file) {
  Rulebook book;
  read_global_rules(sources, book);
  for (const Root& root : sources.scope().roots) {
    if (!is_within(file, root.path)) continue;
    GuideReader reader(sources, root, {}, book);
    for (const auto& place : places_in(root, root.path, rule_places)) reader.read_rules(place);
  }
  read_rules_on_the_way(sources, {file}, book);
  mark_own_rules(sources, agent, book);
  return book;
}

}  // namespace banyan
