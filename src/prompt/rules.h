#pragma once

#include "index/glob.h"
#include "prompt/sources.h"

namespace banyan {

enum class Applies { always, to_paths, on_request };

/// What rules and skills have in common.
struct Guide {
  std::string label;     // `root:path`, or the absolute path of a global rule
  std::string root;      // the one that it governs; empty for a global rule
  std::string relative;  // where it was found in that root
  fs::path path;         // canonical
  fs::path folder;       // of one from beneath the top of its root: all that it can govern
  std::string description;
  std::string text;     // without front matter and the managed note
  bool cut = false;     // the file is longer than that
  bool own = false;     // the agent loads it itself
  std::string same_as;  // the label of an earlier one that it is a link to or a copy of
};

struct Rule : Guide {
  Applies applies = Applies::always;
  std::vector<std::string> patterns;
  std::vector<Glob> globs;        // none if it governs all of its folder
  bool imported = false;          // it is here only through another's `@path`, and applies as that one does
  bool own_once_read = false;     // the agent loads it when its own tool reads a file that matches
  std::vector<fs::path> imports;  // canonical

  /// Whether its patterns take in a file, which is given by its canonical path.
  bool matches(const Scope& scope, const fs::path& file) const;
};

struct Skill : Guide {
  std::string name;       // of one in a subfolder, `FOLDER:NAME`
  std::string place;      // the folder of skills that holds it, relative to the root
  bool for_model = true;  // else only a person may start it
};

struct RuleProblem {
  std::string label;
  std::string cause;
};

/// The rules and skills of a scope as they are on disk now: the global ones, then each root's, the active project
/// first.
struct Rulebook {
  std::vector<Rule> rules;
  std::vector<Skill> skills;
  std::vector<RuleProblem> problems;
};

/// `agent` names the profile that works in the primary project, if that is known. No tree is searched for the rules
/// and skills of subfolders: only those on the way to `files`, which are canonical, are read.
Rulebook read_rulebook(const PromptSources& sources, std::string_view agent, const std::vector<fs::path>& files);

/// The global rules, those of the roots that hold this file, and the rules and skills of the folders on the way to it.
Rulebook read_rules_over(const PromptSources& sources, std::string_view agent, const fs::path& file);

}  // namespace banyan
