#include "prompt/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "files/read.h"
#include "index/ignore_files.h"
#include "prompt/front_matter.h"
#include "prompt/own_rules.h"
#include "workspace/note.h"

namespace banyan {
namespace {

constexpr std::size_t guide_file_limit = 200'000;
constexpr std::size_t most_entries_of_root = 1000;
constexpr int deepest_rule_folder = 8;

bool is_rule_name(const std::string& name) {
  return !name.starts_with('.') && (name.ends_with(".md") || name.ends_with(".mdc") || name.ends_with(".txt"));
}

Applies applies_by(const Document& document, std::string_view relative) {
  if (document.always_apply == true) return Applies::always;
  if (document.paths) return document.paths->empty() ? Applies::on_request : Applies::to_paths;
  const bool described_for_cursor = relative.starts_with(".cursor/") && !document.description.empty();
  return document.always_apply == false || described_for_cursor ? Applies::on_request : Applies::always;
}

/// Adds what one root holds to a rulebook. A file that fails becomes a problem, and the others are still read.
class RootReader {
 public:
  RootReader(const PromptSources& sources, const Root& root, bool global, Rulebook& book)
      : sources_(sources), root_(root), global_(global), book_(book) {}

  /// A file, or a folder of them.
  void read_rules(const std::string& relative, int depth = 0) {
    attempt(relative, [&](const Location& place, FileType type) {
      if (type != FileType::directory) {
        if (depth == 0 || is_rule_name(fs::path(relative).filename())) add_rule(relative, place);
        return;
      }
      if (depth == deepest_rule_folder) throw Error(ErrorKind::refused, "the folders are nested too deeply");
      for (const DirectoryEntry& entry : list_entries(place.open_directory())) {
        const std::string inner = fs::path(relative) / entry.name;
        // Cline keeps other things than rules in these.
        if (inner == ".clinerules/workflows" || inner == ".clinerules/hooks" || inner == ".clinerules/skills") continue;
        if (!entry.name.starts_with('.')) read_rules(inner, depth + 1);
      }
    });
  }

  void read_folder_rules(const fs::path& folder) {
    for (const char* name : {"AGENTS.md", "CLAUDE.md"}) {
      const std::string relative = folder.lexically_relative(root_.path) / name;
      attempt(relative, [&](const Location& place, FileType type) {
        // What an installed package tells its own developers is no rule of this root.
        if (type == FileType::directory || is_ignored_folder(folder, root_.path, sources_.boundary.caller())) return;
        add_rule(relative, place, folder);
      });
    }
  }

  void read_skills(const std::string& folder) {
    attempt(folder, [&](const Location& place, FileType /*type*/) {
      for (const DirectoryEntry& entry : list_entries(place.open_directory())) {
        const std::string relative = fmt::format("{}/{}/SKILL.md", folder, entry.name);
        attempt(relative, [&](const Location& file, FileType /*type*/) { add_skill(relative, file, entry.name); });
      }
    });
  }

 private:
  std::string label_of(const std::string& relative) const {
    return global_ ? (root_.spelling / relative).string() : root_.name + ':' + relative;
  }

  void attempt(const std::string& relative, const std::function<void(const Location&, FileType)>& use) {
    if (++entries_ == most_entries_of_root) {
      book_.problems.push_back(
          {label_of(relative),
           fmt::format("reading stopped here, at the limit of {} files in a root", most_entries_of_root)});
    }
    if (entries_ >= most_entries_of_root) return;
    try {
      const Location place = sources_.locate(root_, relative);
      if (const auto status = status_if_present(place)) use(place, status->type);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::cancelled) throw;
      book_.problems.push_back({label_of(relative), error.what()});
    }
  }

  Document read_into(Guide& guide, const std::string& relative, const Location& file) {
    const Page page =
        read_page(file, {.line_count = UINT64_MAX, .line_bytes = guide_file_limit, .page_bytes = guide_file_limit},
                  sources_.stop);
    if (page.encoding == "binary") throw Error(ErrorKind::refused, "it is a binary file");
    guide = {label_of(relative), global_ ? "" : root_.name, relative, file.path()};
    std::string text;
    for (const PageLine& line : page.lines) {
      text.append(line.text, 0, line.text.find_last_not_of('\r') + 1) += '\n';
      guide.cut |= line.next_column > 0;
    }
    guide.cut |= page.more;
    try {
      text = with_note(text, "", relative).value_or("");
    } catch (const Error& broken) {
      book_.problems.push_back({guide.label, fmt::format("{}, so the note is taken for a rule", broken.what())});
    }
    Document document = parse_document(text);
    guide.description = document.description;
    guide.text = std::move(document.body);
    return document;
  }

  void add_rule(const std::string& relative, const Location& file, const fs::path& folder = {}) {
    Rule rule;
    const Document document = read_into(rule, relative, file);
    if (rule.text.empty()) return;
    rule.folder = folder;
    rule.applies = folder.empty() ? applies_by(document, relative) : Applies::to_paths;
    if (!folder.empty()) {
      rule.patterns = {relative.substr(0, relative.rfind('/') + 1)};
    } else if (rule.applies == Applies::to_paths) {
      rule.patterns = document.paths.value_or(std::vector<std::string>());
      for (const auto& pattern : rule.patterns) rule.globs.emplace_back(pattern.substr(pattern[0] == '!' ? 1 : 0));
    }
    const auto twin = std::ranges::find_if(book_.rules, [&](const Rule& other) {
      return other.root == rule.root && other.text == rule.text && other.applies == rule.applies &&
             other.patterns == rule.patterns;
    });
    if (twin != book_.rules.end()) rule.same_as = twin->label;
    book_.rules.push_back(std::move(rule));
  }

  void add_skill(const std::string& relative, const Location& file, const std::string& folder) {
    Skill skill;
    const Document document = read_into(skill, relative, file);
    if (skill.description.empty()) throw Error(ErrorKind::refused, "the front matter has no description");
    skill.name = document.name.empty() ? folder : document.name;
    const auto twin = std::ranges::find_if(
        book_.skills, [&](const Skill& other) { return other.root == skill.root && other.name == skill.name; });
    if (twin != book_.skills.end()) {
      if (twin->text != skill.text) throw Error(ErrorKind::refused, twin->label + " has the same name");
      skill.same_as = twin->label;
    }
    book_.skills.push_back(std::move(skill));
  }

  const PromptSources& sources_;
  const Root& root_;
  bool global_;
  Rulebook& book_;
  std::size_t entries_ = 0;
};

/// No session's boundary reaches Banyan's own directories, so the folder gets one of its own.
void read_global_rules(const PromptSources& sources, Rulebook& book) {
  const fs::path folder = sources.directories.config / "rules";
  std::error_code missing;
  const Root root{.name = "rules", .path = fs::canonical(folder, missing), .spelling = folder, .writable = false};
  if (missing) return;
  const PromptSources global({.roots = {root}}, sources.directories, sources.boundary.caller(), sources.stop);
  RootReader(global, root, true, book).read_rules("");
}

void read_root_rules(RootReader& reader) {
  for (const char* place :
       {"AGENTS.md", "CLAUDE.md", ".agents/rules", ".claude/rules", ".clinerules", ".cursor/rules"}) {
    reader.read_rules(place);
  }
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
    if (root != nullptr && root->path != folder) RootReader(sources, *root, false, book).read_folder_rules(folder);
  }
}

}  // namespace

bool Rule::matches(const Scope& scope, const fs::path& file) const {
  if (!folder.empty()) return is_within(file, folder);
  const Root* base = root.empty() ? scope.owner(file) : scope.find(root);
  if (base == nullptr || !is_within(file, base->path)) return false;
  const std::string inside = file.lexically_relative(base->path);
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
    RootReader reader(sources, *root, false, book);
    read_root_rules(reader);
    for (const char* folder : {".agents/skills", ".claude/skills"}) reader.read_skills(folder);
  }
  read_rules_on_the_way(sources, files, book);
  mark_own_rules(sources, agent, book);
  return book;
}

Rulebook read_rules_over(const PromptSources& sources, std::string_view agent, const fs::path& file) {
  Rulebook book;
  read_global_rules(sources, book);
  for (const Root& root : sources.scope().roots) {
    RootReader reader(sources, root, false, book);
    if (is_within(file, root.path)) read_root_rules(reader);
  }
  read_rules_on_the_way(sources, {file}, book);
  mark_own_rules(sources, agent, book);
  return book;
}

}  // namespace banyan
