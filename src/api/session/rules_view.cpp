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

json::object guide_json(const Guide& guide, const std::string& state) {
  return {
      {"path", guide.label}, {"root", text_or_null(guide.root)}, {"description", guide.description}, {"state", state}};
}

const char* applies_name(Applies applies) {
  if (applies == Applies::always) return "always";
  return applies == Applies::to_paths ? "paths" : "on request";
}

}  // namespace

bool is_from_model(Request& request) { return request.bound() || request.session()->record().kind == "mcp"; }

void show_rules(const Session& session, const std::stop_token& stop, std::string& text, json::object& data) {
  const GivenRules given = given_rules(session);
  std::set<std::string> labels;
  for (const auto& [label, rule_text] : given) labels.insert(label);
  const Rulebook book = session_rulebook(session, stop, files_in_roots(session, labels));
  std::vector<std::vector<std::string>> rows;
  const auto section = [&](std::string_view title) {
    if (!rows.empty()) text += fmt::format("\n{}:\n{}", title, table(std::exchange(rows, {})));
  };

  json::array rules;
  for (const Rule& rule : book.rules) {
    const auto sent = given.find(rule.label);
    const bool changed = sent != given.end() && sent->second != rule.text;
    const std::string state =
        guide_state(rule, sent != given.end() && !changed, changed ? "changed since it was loaded" : "not loaded yet");
    rows.push_back(
        {"  " + rule.label, rule.patterns.empty() ? applies_name(rule.applies) : join(rule.patterns, ", "), state});
    json::object entry = guide_json(rule, state);
    entry["applies"] = applies_name(rule.applies);
    entry["paths"] = to_array(rule.patterns);
    rules.push_back(std::move(entry));
  }
  section("Rules");

  json::array skills;
  for (const Skill& skill : book.skills) {
    const std::string state = guide_state(skill, false, "on request");
    rows.push_back({"  " + skill.name, skill.label, state});
    json::object entry = guide_json(skill, state);
    entry["name"] = skill.name;
    skills.push_back(std::move(entry));
  }
  section("Skills");

  json::array problems;
  for (const auto& [label, cause] : book.problems) {
    rows.push_back({"  " + label, cause});
    problems.push_back(json::object{{"path", label}, {"cause", cause}});
  }
  section("Cannot be used");
  data["rules"] = std::move(rules);
  data["skills"] = std::move(skills);
  data["rule_problems"] = std::move(problems);
}

std::string rules_instruction(const Session& session, const std::stop_token& stop) {
  if (is_chat(session.record())) return {};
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
