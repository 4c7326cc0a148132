#include "prompt/guide_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "files/read.h"
#include "prompt/imports.h"
#include "workspace/note.h"

namespace banyan {
namespace {

constexpr std::size_t guide_file_limit = 200'000;
constexpr std::size_t most_entries_of_root = 1000;
constexpr int deepest_rule_folder = 8;
constexpr int deepest_skill_group = 3;

bool is_markdown_name(const std::string& name) { return name.ends_with(".md") || name.ends_with(".mdc"); }

bool is_rule_name(const std::string& name) {
  return !name.starts_with('.') && (is_markdown_name(name) || name.ends_with(".txt"));
}

Applies applies_by(const Document& document, const std::string& relative) {
  if (document.always_apply == true) return Applies::always;
  if (document.paths) return document.paths->empty() ? Applies::on_request : Applies::to_paths;
  const auto lies_in = [&](const char* folder) { return ('/' + relative).find(folder) != std::string::npos; };
  const bool waits_to_be_chosen =
      (lies_in("/.cursor/") && !document.description.empty()) || lies_in("/.github/instructions/");
  return document.always_apply == false || waits_to_be_chosen ? Applies::on_request : Applies::always;
}

bool apply_alike(const Rule& one, const Rule& other) {
  return one.root == other.root && one.applies == other.applies && one.patterns == other.patterns;
}

}  // namespace

void GuideReader::read_rules(const std::string& relative, int depth) {
  attempt(relative, [&](const Location& place, FileType type) {
    if (type != FileType::directory) {
      if (depth == 0 || is_rule_name(fs::path(relative).filename())) add_rule(relative, place);
      return;
    }
    if (depth == deepest_rule_folder) throw Error(ErrorKind::refused, "the folders are nested too deeply");
    for (const DirectoryEntry& entry : list_entries(place.open_directory())) {
      // Cline keeps other things than rules in these.
      const bool is_other = relative.ends_with(".clinerules") &&
                            (entry.name == "workflows" || entry.name == "hooks" || entry.name == "skills");
      if (!is_other && !entry.name.starts_with('.')) read_rules(fs::path(relative) / entry.name, depth + 1);
    }
  });
}

void GuideReader::read_skills(const std::string& place, const std::string& relative, int depth) {
  attempt(relative, [&](const Location& folder, FileType type) {
    if (type != FileType::directory) return;
    const auto entries = list_entries(folder.open_directory());
    if (depth > 0 && std::ranges::count(entries, "SKILL.md", &DirectoryEntry::name) > 0) {
      const std::string file = relative + "/SKILL.md";
      return attempt(file, [&](const Location& found, FileType /*type*/) { add_skill(place, file, found); });
    }
    for (const DirectoryEntry& entry : entries) {
      if (depth == deepest_skill_group || entry.type == FileType::file || entry.name.starts_with('.')) continue;
      read_skills(place, relative + '/' + entry.name, depth + 1);
    }
  });
}

std::string GuideReader::label_of(const std::string& relative) const {
  return global_ ? (root_.spelling / relative).string() : root_.name + ':' + relative;
}

void GuideReader::attempt(const std::string& relative, const Use& use) {
  if (entries_ >= most_entries_of_root) return;
  try {
    const Location place = sources_.locate(root_, relative);
    const auto status = status_if_present(place);
    if (status && status->type != FileType::directory && ++entries_ == most_entries_of_root) {
      throw Error(ErrorKind::refused,
                  fmt::format("reading stopped here, at the limit of {} files in a root", most_entries_of_root));
    }
    if (status && status->type == FileType::directory && ++folders_ > 4 * most_entries_of_root) {
      entries_ = most_entries_of_root;
      throw Error(ErrorKind::refused, "reading stopped here, since there are too many folders");
    }
    if (status) use(place, status->type);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
    note_problem(label_of(relative), error.what());
  }
}

void GuideReader::note_problem(const std::string& label, const std::string& cause) {
  if (book_.problems.size() < most_entries_of_root &&
      std::ranges::count(book_.problems, label, &RuleProblem::label) == 0) {
    book_.problems.push_back({label, cause});
  }
}

Document GuideReader::read_into(Guide& guide, const std::string& relative, const Location& file,
                                bool has_front_matter) {
  const Page page = read_page(file,
                              {.line_count = UINT64_MAX,
                               .line_bytes = guide_file_limit,
                               .page_bytes = guide_file_limit,
                               .encoding = encodings_.of(file.path())},
                              sources_.stop);
  if (page.encoding == "binary") throw Error(ErrorKind::refused, "it is a binary file");
  guide = {label_of(relative), global_ ? "" : root_.name, relative, file.path(), folder_};
  std::string text;
  for (const PageLine& line : page.lines) {
    text.append(line.text, 0, line.text.find_last_not_of('\r') + 1) += '\n';
    guide.cut |= line.next_column > 0;
  }
  guide.cut |= page.more;
  try {
    text = with_note(text, "", relative).value_or("");
  } catch (const Error& broken) {
    note_problem(guide.label, fmt::format("{}, so the note is taken for a rule", broken.what()));
  }
  Document document = has_front_matter ? parse_document(text) : Document{.body = std::move(text)};
  guide.description = document.description;
  guide.text = std::move(document.body);
  return document;
}

void GuideReader::add_rule(const std::string& relative, const Location& file) {
  // A folder on the way to a file, such as `.claude`, may be one that has been read.
  const auto is_it = [label = label_of(relative)](const Rule& other) {
    return other.label == label && !other.imported;
  };
  if (std::ranges::any_of(book_.rules, is_it)) return;
  Rule rule;
  const Document document = read_into(rule, relative, file);
  rule.applies = applies_by(document, relative);
  const std::string prefix = folder_.empty() ? "" : folder_.lexically_relative(root_.path).native() + '/';
  if (rule.applies == Applies::to_paths) {
    for (const std::string& pattern : document.paths.value_or(std::vector<std::string>())) {
      const std::size_t sign = pattern.starts_with('!') ? 1 : 0;
      rule.globs.emplace_back(pattern.substr(sign));
      rule.patterns.push_back(std::string(pattern).insert(sign, prefix));
    }
  } else if (rule.applies == Applies::always && !folder_.empty()) {
    rule.applies = Applies::to_paths;
    rule.patterns = {prefix};
  }
  const std::size_t first = book_.rules.size();
  keep(std::move(rule));
  // Each import adds to the list, so this follows those too, the nearest first.
  for (std::size_t next = first; next < book_.rules.size(); ++next) {
    if (book_.rules[next].applies == Applies::on_request) continue;
    for (const std::string& written : imported_paths(book_.rules[next].text)) add_import(next, written);
  }
}

void GuideReader::keep(Rule rule) {
  if (rule.text.empty()) return;
  for (Rule& other : book_.rules) {
    if (!apply_alike(other, rule)) continue;
    if (other.label == rule.label) {
      other.imported = other.imported && rule.imported;
      return;
    }
    if (rule.same_as.empty() && other.text == rule.text) rule.same_as = other.label;
  }
  book_.rules.push_back(std::move(rule));
}

void GuideReader::add_import(std::size_t importer, const std::string& written) {
  const Rule& from = book_.rules[importer];  // until `keep` moves it
  const std::string without_punctuation = written.substr(0, written.find_last_not_of(".,;:!?)") + 1);
  for (const std::string& name : {written, without_punctuation}) {
    // As in "@/lib" and "@~", which are far more often code than imports.
    if (name.empty() || (name.find_first_of("/~") == 0 && !is_markdown_name(name))) continue;
    const fs::path place = name.starts_with("~/") ? fs::path(name) : from.path.parent_path() / name;
    try {
      const Location file = sources_.boundary.locate(place.native(), Intent::read);
      const auto status = status_if_present(file);
      if (!status || status->type != FileType::file) continue;
      if (name == written) book_.rules[importer].imports.push_back(file.path());
      const auto is_it = [&](const Rule& other) { return other.path == file.path() && apply_alike(other, from); };
      if (std::ranges::any_of(book_.rules, is_it)) return;
      if (++entries_ >= most_entries_of_root) {
        return note_problem(root_.name, fmt::format("its rules import over {} files", most_entries_of_root));
      }
      Rule rule{Guide{}, from.applies, from.patterns, from.globs, true};
      read_into(rule, file.path().lexically_relative(root_.path), file, is_markdown_name(name));
      if (!global_) rule.label = file.label();
      return keep(std::move(rule));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::cancelled) throw;
      // What names no file at all, such as "@someone", is plain text.
      if (error.kind() != ErrorKind::refused && !is_markdown_name(name)) continue;
      return note_problem(fmt::format("@{} in {}", name, from.label), error.what());
    }
  }
}

void GuideReader::add_skill(const std::string& place, const std::string& relative, const Location& file) {
  Skill skill;
  const Document document = read_into(skill, relative, file);
  if (skill.description.empty() && document.for_model) {
    throw Error(ErrorKind::refused, "the front matter has no description");
  }
  skill.name = document.name.empty() ? fs::path(relative).parent_path().filename().native() : document.name;
  if (!folder_.empty()) skill.name.insert(0, folder_.lexically_relative(root_.path).native() + ':');
  skill.place = place;
  skill.for_model = document.for_model;
  const auto twin = std::ranges::find_if(
      book_.skills, [&](const Skill& other) { return other.root == skill.root && other.name == skill.name; });
  if (twin != book_.skills.end()) {
    // Installers put a variant of one skill into each agent's folder.
    if (twin->place == place && twin->text != skill.text) {
      throw Error(ErrorKind::refused, twin->label + " has the same name");
    }
    skill.same_as = twin->label;
  }
  book_.skills.push_back(std::move(skill));
}

}  // namespace banyan
