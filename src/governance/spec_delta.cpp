#include "governance/spec_delta.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

bool is_delta_section(const SpecSection& section) {
  return section.title == "added requirements" || section.title == "modified requirements" ||
         section.title == "removed requirements" || section.title == "renamed requirements";
}

/// The name in "- LABEL `### Requirement: NAME`", where the bullet and the backticks are optional.
std::optional<std::string> listed_requirement(const SpecLine& line, std::string_view label) {
  std::string_view rest = trim_spec_text(line.text);
  if (rest.find_first_of("-*+") == 0) rest = trim_spec_text(rest.substr(1));
  if (line.fenced || !rest.starts_with(label)) return std::nullopt;
  rest = trim_spec_text(rest.substr(label.size()));
  if (rest.starts_with('`')) rest = rest.substr(1, rest.size() - (rest.ends_with('`') ? 2 : 1));
  return requirement_name(rest);
}

void read_renames(const SpecSection& section, std::vector<RequirementRename>& renamed) {
  std::optional<std::string> from;
  for (const SpecLine& line : spec_lines(section.text)) {
    if (auto next = listed_requirement(line, "FROM:")) {
      if (from) break;
      from = std::move(next);
    } else if (const auto to = listed_requirement(line, "TO:")) {
      if (!from) refuse_requirement(*to, "has a TO line without a FROM line");
      renamed.push_back({*std::exchange(from, std::nullopt), *to});
    }
  }
  if (from) refuse_requirement(*from, "has a FROM line without a TO line");
}

void note_unread_lines(const SpecSection& section, std::vector<std::string>& unread) {
  const bool removes = section.title == "removed requirements";
  const bool renames = section.title == "renamed requirements";
  for (const SpecLine& line : spec_lines(section.intro)) {
    const bool is_rename = listed_requirement(line, "FROM:") || listed_requirement(line, "TO:");
    const bool is_removal = listed_requirement(line, "").has_value();
    const bool is_item = !line.fenced && (line.text.starts_with("- ") || line.text.starts_with("* "));
    const bool is_read = (renames && is_rename) || (removes && is_removal);
    const bool is_meant = is_rename || (is_delta_section(section) && heading_title(line, 3)) ||
                          (is_item && (removes || renames) && line.text.find("**") == std::string_view::npos);
    if (is_meant && !is_read) unread.emplace_back(trim(line.text));
  }
}

/// OpenSpec carries none over that has a comment or only code, or that begins with a title.
void read_purpose(const SpecSection& section, SpecDelta& delta) {
  std::string prose = section.intro;
  static const RE2 comment("(?s)<!--.*?(-->|$)");
  const bool commented = RE2::GlobalReplace(&prose, comment, "") > 0;
  const auto lines = spec_lines(prose);
  const auto is_prose = [](const SpecLine& line) { return !line.fenced && !trim_spec_text(line.text).empty(); };
  if (std::ranges::none_of(lines, is_prose)) return;
  delta.purpose = trim_spec_text(section.intro);
  delta.purpose_usable = !commented && !heading_title(*std::ranges::find_if(lines, is_prose), 1);
}

void require_consistent(const SpecDelta& delta) {
  std::map<std::string, std::string_view> claimed;
  const auto claim = [&](const std::string& name, std::string_view operation) {
    const auto [entry, is_new] = claimed.emplace(name, operation);
    if (is_new) return;
    refuse_requirement(name, entry->second == operation ? fmt::format("is {} twice", operation)
                                                        : fmt::format("is both {} and {}", entry->second, operation));
  };
  const auto claim_whole = [&](const Requirement& requirement, std::string_view operation) {
    claim(requirement.name, operation);
    if (requirement.scenarios().empty()) refuse_requirement(requirement.name, "has no `#### Scenario:`");
  };
  for (const std::string& name : delta.removed) claim(name, "REMOVED");
  for (const Requirement& each : delta.modified) claim_whole(each, "MODIFIED");
  // An old name is free to be ADDED again, and a new one can be MODIFIED.
  for (const RequirementRename& each : delta.renamed) claim(each.from, "RENAMED");
  for (const RequirementRename& each : delta.renamed) claimed.erase(each.from);
  for (const RequirementRename& each : delta.renamed) claimed.emplace(each.to, "RENAMED");
  for (const Requirement& each : delta.added) claim_whole(each, "ADDED");
}

}  // namespace

void refuse_requirement(std::string_view name, std::string_view why) {
  throw Error(ErrorKind::refused, fmt::format("the requirement \"{}\" {}", printable(name), why));
}

bool has_delta_section(std::string_view text) { return std::ranges::any_of(spec_sections(text), is_delta_section); }

SpecDelta parse_spec_delta(std::string_view text) {
  SpecDelta delta;
  for (const SpecSection& section : spec_sections(text)) {
    note_unread_lines(section, delta.unread);
    if (section.title == "added requirements") {
      std::ranges::copy(section.requirements, std::back_inserter(delta.added));
    } else if (section.title == "modified requirements") {
      std::ranges::copy(section.requirements, std::back_inserter(delta.modified));
    } else if (section.title == "removed requirements") {
      for (const SpecLine& line : spec_lines(section.text)) {
        if (auto name = listed_requirement(line, "")) delta.removed.push_back(std::move(*name));
      }
    } else if (section.title == "renamed requirements") {
      read_renames(section, delta.renamed);
    } else if (!section.requirements.empty()) {
      refuse_requirement(section.requirements[0].name, "is not under `## ADDED Requirements` or the like");
    } else if (section.title == "purpose" && delta.purpose.empty()) {
      read_purpose(section, delta);
    }
  }
  require_consistent(delta);
  return delta;
}

}  // namespace banyan
