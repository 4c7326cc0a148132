// Rules and skills on demand, and completion of mentions.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/rules_view.h"
#include "base/text.h"
#include "prompt/completion.h"
#include "session/changed_files.h"
#include "session/chat_record.h"
#include "session/given_rules.h"
#include "session/mentions.h"
#include "session/session.h"

namespace banyan {
namespace {

/// What a person looks at with `banyan tool` has not reached the model.
bool is_from_model(Request& request) { return request.bound() || request.session()->record().kind == "mcp"; }

Reply rules_tool(Request& request) {
  const auto session = request.session();
  const auto named = request.has("name") ? files_in_roots(*session, {request.text("name")}) : std::vector<fs::path>();
  const Rulebook book = session_rulebook(*session, request.stop(), named);
  const RuleDelivery delivery =
      request.has("name") ? load_rule(book, request.text("name")) : deliver_rules(session->scope(), book, {}, {});
  if (is_from_model(request)) note_given_rules(*session, delivery.given);
  return {delivery.text.empty() ? "No rules or skills.\n" : delivery.text, json::object{{"text", delivery.text}}};
}

Reply skill_tool(Request& request) {
  const std::string text = load_skill(session_rulebook(*request.session(), request.stop()), request.text("name"));
  return {text, json::object{{"text", text}}};
}

Reply complete_mention_in_text(Request& request) {
  const PromptSources sources = prompt_sources(*request.session(), request.stop());
  // A notice would break into the line that is being typed.
  const auto changed = [&] {
    return changed_files(*request.session(), sources.boundary, [](const auto&) {}, request.stop());
  };
  const auto completion = complete_mention(sources, {request.services().tables, changed}, request.text("text"));
  if (!completion) return {};
  return {.data = {{"start", completion->start},
                   {"candidates", to_array(completion->candidates)},
                   {"left_out", completion->left_out}}};
}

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

Operations prompt_operations() {
  return {
      {.name = "rules",
       .door = Door::tool,
       .summary =
           "Get every root's standing rules, and a list of its other rules and skills. With name, load that rule.",
       .params = {{.name = "name"}},
       .handler = rules_tool},
      {.name = "skill",
       .door = Door::tool,
       .summary = "Load a skill's instructions, by name or root:name.",
       .params = {{.name = "name", .required = true}},
       .handler = skill_tool},
      {.name = "mention.complete",
       .door = Door::internal,
       .summary = "List the mentions that the end of a text may become",
       .params = {{.name = "text", .help = "The prompt up to the cursor", .required = true}},
       .handler = complete_mention_in_text},
  };
}

}  // namespace banyan
