#include "api/session/rules_view.h"

#include <fmt/format.h>

#include "base/text.h"
#include "chat/chat_record.h"
#include "chat/given_rules.h"
#include "session/session.h"

namespace banyan {
namespace {

std::string guide_state(const Guide& guide, bool given, std::string_view otherwise) {
  if (guide.own) return "loaded by the agent";
  if (!guide.same_as.empty()) return "same as " + guide.same_as;
  return std::string(given ? "loaded" : otherwise);
}

ShownGuide shown_guide(const Guide& guide, bool given, std::string_view otherwise) {
  return {guide.label, unless_empty(guide.root), guide.description, guide_state(guide, given, otherwise)};
}

const char* applies_name(Applies applies) {
  if (applies == Applies::always) return "always";
  return applies == Applies::to_paths ? "paths" : "on request";
}

}  // namespace

bool is_from_model(Request& request) { return request.bound() || request.session()->record().kind == SessionKind::mcp; }

SessionRules session_rules(const SessionScope& session, const std::stop_token& stop) {
  const GivenRules given = given_rules(session);
  std::set<std::string> labels;
  for (const auto& [label, rule_text] : given) labels.insert(label);
  const Rulebook book = session_rulebook(session, stop, files_in_roots(session, labels));
  SessionRules shown;
  for (const Rule& rule : book.rules) {
    const auto sent = given.find(rule.label);
    const bool changed = sent != given.end() && sent->second != rule.text;
    shown.rules.push_back(
        {shown_guide(rule, sent != given.end() && !changed, changed ? "changed since it was loaded" : "not loaded yet"),
         applies_name(rule.applies), rule.patterns});
  }
  for (const Skill& skill : book.skills)
    shown.skills.push_back(
        {shown_guide(skill, false, skill.for_model ? "on request" : "for the user only"), skill.name});
  for (const auto& [label, cause] : book.problems) shown.rule_problems.push_back({label, cause});
  return shown;
}

std::string session_rules_text(const SessionRules& shown) {
  std::string text;
  std::vector<Strings> rows;
  const auto section = [&](std::string_view title) {
    if (!rows.empty()) text += fmt::format("\n{}:\n{}", title, table(std::exchange(rows, {})));
  };
  for (const ShownRule& rule : shown.rules) {
    rows.push_back({"  " + rule.path, rule.paths.empty() ? rule.applies : join(rule.paths, ", "), rule.state});
  }
  section("Rules");
  for (const ShownSkill& skill : shown.skills) rows.push_back({"  " + skill.name, skill.path, skill.state});
  section("Skills");
  for (const auto& [path, cause] : shown.rule_problems) rows.push_back({"  " + path, cause});
  section("Cannot be used");
  return text;
}

std::string rules_instruction(const SessionScope& session, const std::stop_token& stop) {
  if (is_chat(session)) return {};
  const Rulebook book = session_rulebook(session, stop);
  if (book.rules.empty() && book.skills.empty()) return {};
  return "The roots have rules or skills. Call the `rules` tool before you start work, and follow what it gives.\n";
}

void offer_rules_for(Request& request, const fs::path& file) {
  if (!is_from_model(request)) return;
  const std::string rules = give_rules_for(*request.session(), file, request.stop());
  if (!rules.empty()) request.notice("This file has rules to follow.\n" + rules);
}

}  // namespace banyan
