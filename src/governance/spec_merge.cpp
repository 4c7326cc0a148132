#include "governance/spec_merge.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

/// A spec's requirements, on their way through a delta.
class RequirementList {
 public:
  RequirementList(std::vector<Requirement>& requirements, MergedSpec& result) : list_(requirements), result_(result) {
    std::set<std::string> names;
    for (const Requirement& each : list_) {
      if (!names.insert(each.name).second) refuse_requirement(each.name, "is in the spec twice");
    }
  }

  void rename(const RequirementRename& names) {
    const auto found = find(names.from);
    if (found == list_.end()) {
      refuse_near_miss(names.from, names.to);
      if (find(names.to) == list_.end()) refuse_requirement(names.from, "is RENAMED, but the spec does not have it");
      return;
    }
    if (find(names.to) != list_.end()) refuse_requirement(names.to, "is a new name, but the spec has it already");
    refuse_near_miss(names.to, names.from);
    found->name = names.to;
    found->text.replace(0, found->text.find('\n'), "### Requirement: " + names.to);
    result_.changed = true;
  }

  void remove(const std::string& name) {
    const auto found = find(name);
    if (found == list_.end()) {
      refuse_near_miss(name);
      result_.absent.push_back(name);
      return;
    }
    warn_of_lost_headings(*found, "");
    list_.erase(found);
    result_.changed = true;
  }

  void modify(const Requirement& next) {
    const auto found = find(next.name);
    if (found == list_.end()) {
      refuse_near_miss(next.name);
      refuse_requirement(next.name, "is MODIFIED, but the spec does not have it");
    }
    const auto offered = next.scenarios();
    std::multiset<std::string> kept(offered.begin(), offered.end());
    for (const std::string& scenario : found->scenarios()) {
      if (kept.extract(scenario)) continue;
      refuse_requirement(next.name, fmt::format("is MODIFIED without its scenario \"{}\"", printable(scenario)));
    }
    warn_of_lost_headings(*found, next.text);
    result_.changed |= found->text != next.text;
    *found = next;
  }

  void add(const Requirement& next) {
    if (const auto found = find(next.name); found != list_.end()) {
      if (found->text != next.text) refuse_requirement(next.name, "is ADDED, but the spec has it already");
      return;
    }
    refuse_near_miss(next.name);
    list_.push_back(next);
    result_.changed = true;
  }

 private:
  std::vector<Requirement>::iterator find(const std::string& name) {
    return std::ranges::find(list_, name, &Requirement::name);
  }

  void refuse_near_miss(const std::string& name, std::string_view except = {}) const {
    const RE2 alike("(?i)" + RE2::QuoteMeta(folded_name(name)), RE2::Quiet);
    for (const Requirement& each : list_) {
      if (each.name == except || !RE2::FullMatch(folded_name(each.name), alike)) continue;
      refuse_requirement(name, fmt::format("is spelt \"{}\" in the spec", printable(each.name)));
    }
  }

  void warn_of_lost_headings(const Requirement& old, std::string_view replacement) {
    const auto lines = spec_lines(old.text);
    for (std::size_t index = 1; index < lines.size(); ++index) {
      const SpecLine& line = lines[index];
      if (!heading_title(line, 1) && !heading_title(line, 3)) continue;
      if (replacement.find(line.text) != std::string_view::npos) continue;
      result_.has_more = true;
      result_.warnings.push_back(fmt::format("\"{}\" is part of \"{}\", and is dropped too", line.text, old.name));
    }
  }

  std::vector<Requirement>& list_;
  MergedSpec& result_;
};

}  // namespace

std::string new_spec_text(std::string_view capability, std::string_view proposal, const SpecDelta& delta) {
  // OpenSpec's validator knows a missing purpose by this exact marker.
  const std::string marker =
      fmt::format("TBD - created by archiving change {}. Update Purpose after archive.", proposal);
  return fmt::format("# {} Specification\n\n## Purpose\n{}\n\n## Requirements\n", capability,
                     delta.purpose_usable ? delta.purpose : marker);
}

MergedSpec merge_spec(std::string_view spec, const SpecDelta& delta) {
  if (has_delta_section(spec)) throw Error(ErrorKind::refused, "the spec itself has a section that only a delta may");
  auto sections = spec_sections(spec);
  if (std::ranges::count(sections, "requirements", &SpecSection::title) == 0) {
    sections.push_back({"## Requirements", "requirements"});
  }
  SpecSection& body = *std::ranges::find(sections, "requirements", &SpecSection::title);

  MergedSpec result{.has_more = !trim(body.intro).empty()};
  std::string before;
  std::string after;
  for (const SpecSection& section : sections) {
    if (&section == &body) continue;
    if (!section.requirements.empty()) {
      refuse_requirement(section.requirements[0].name, "is outside the spec's `## Requirements`");
    }
    result.has_more |=
        section.heading.empty() ? split(trim(section.text), '\n').size() > 1 : section.title != "purpose";
    (&section < &body ? before : after) += section.text;
  }

  RequirementList list(body.requirements, result);
  for (const RequirementRename& each : delta.renamed) list.rename(each);
  for (const std::string& name : delta.removed) list.remove(name);
  for (const Requirement& each : delta.modified) list.modify(each);
  for (const Requirement& each : delta.added) list.add(each);

  std::vector<std::string> pieces{std::string(trim_end(before)), body.heading, std::string(trim_end(body.intro))};
  for (const Requirement& each : body.requirements) pieces.push_back(each.text);
  pieces.push_back(after);
  std::erase(pieces, "");
  result.text = tidied_spec(join(pieces, "\n\n"));
  result.emptied = body.requirements.empty();
  return result;
}

}  // namespace banyan
