#include "prompt/rule_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t sent_rule_limit = 32'000;
constexpr std::size_t sent_rules_limit = 128'000;
constexpr std::size_t guide_list_limit = 32'000;
constexpr std::size_t listed_description_limit = 1024;
constexpr const char* guide_list_key = "list";

bool is_for_banyan_to_give(const Guide& guide) { return !guide.own && guide.same_as.empty(); }

std::string qualified_name(const Skill& skill) { return skill.root + ':' + skill.name; }

std::string rule_block(const Rule& rule, std::string_view text) {
  std::string more = fmt::format("governs=\"{}\"", rule.root.empty() ? "every root" : rule.root);
  if (!rule.patterns.empty()) more += fmt::format(" paths=\"{}\"", join(rule.patterns, ", "));
  return tagged("rule", rule.label, text, more);
}

/// Notes it as given, and says whether it is news.
bool is_news(const std::string& key, const std::string& text, const GivenRules& earlier, RuleDelivery& delivery) {
  if (const auto found = earlier.find(key); found != earlier.end() && found->second == text) return false;
  return delivery.given.emplace(key, text).second;
}

void add_rule_text(const Rule& rule, const GivenRules& earlier, RuleDelivery& delivery) {
  if (!is_for_banyan_to_give(rule) || !is_news(rule.label, rule.text, earlier, delivery)) return;
  const std::string_view text = utf8_prefix(rule.text, sent_rule_limit);
  if (delivery.text.size() + text.size() > sent_rules_limit) {
    delivery.state(fmt::format("The rule {} is left out, past the limit of {} for all rules. The rules tool loads it.",
                               rule.label, human_size(sent_rules_limit)));
    return;
  }
  if (earlier.contains(rule.label)) delivery.text += "This replaces the earlier text of the rule:\n";
  delivery.text += rule_block(rule, text);
  if (rule.cut || text.size() < rule.text.size()) {
    delivery.state(
        fmt::format("The rule {} is cut at {}. The rules tool loads more of it.", rule.label, human_size(text.size())));
  }
}

std::string list_line(const std::string& name, const Guide& guide) {
  const std::string_view start = utf8_prefix(guide.description, listed_description_limit);
  return valid_utf8(fmt::format("- {}{}{}{}\n", name, start.empty() ? "" : ": ", start,
                                start.size() < guide.description.size() ? "…" : ""));
}

/// Of one subfolder, or of the tops of all roots.
void add_guide_list(const Rulebook& book, const fs::path& folder, const GivenRules& earlier, RuleDelivery& delivery) {
  std::string rules;
  std::string skills;
  std::size_t left_out = 0;
  const auto add = [&](std::string& list, const std::string& name, const Guide& guide) {
    if (!is_for_banyan_to_give(guide) || guide.folder != folder) return;
    if (rules.size() + skills.size() < guide_list_limit) {
      list += list_line(name, guide);
    } else {
      ++left_out;
    }
  };
  for (const Rule& rule : book.rules) {
    if (rule.applies == Applies::on_request) add(rules, rule.label, rule);
    if (rule.applies == Applies::to_paths && !rule.globs.empty() && !rule.imported)
      add(rules, fmt::format("{} (for {})", rule.label, join(rule.patterns, ", ")), rule);
  }
  for (const Skill& skill : book.skills) {
    if (skill.for_model) add(skills, qualified_name(skill), skill);
  }

  std::string text;
  if (!rules.empty()) {
    text += "Before work that one of these rules covers, load it with Banyan's `rules` tool, unless you have it:\n" +
            rules + '\n';
  }
  if (!skills.empty())
    text += "When one of these skills fits the task, load it with Banyan's `skill` tool:\n" + skills + '\n';
  if (text.empty() || !is_news(guide_list_key + folder.native(), text, earlier, delivery)) return;
  delivery.text += text;
  if (left_out > 0) {
    delivery.state(fmt::format("The list of rules and skills is cut at {}, and lacks {} of them.",
                               human_size(guide_list_limit), left_out));
  }
}

void add_subfolder_lists(const Rulebook& book, const GivenRules& earlier, RuleDelivery& delivery) {
  std::set<fs::path> folders;
  for (const Rule& rule : book.rules) folders.insert(rule.folder);
  for (const Skill& skill : book.skills) folders.insert(skill.folder);
  folders.erase(fs::path());
  for (const fs::path& folder : folders) add_guide_list(book, folder, earlier, delivery);
}

std::string cut_note(const Guide& guide) {
  return guide.cut ? fmt::format("[{} is cut at {}.]\n", guide.label, human_size(guide.text.size())) : "";
}

}  // namespace

RuleDelivery deliver_rules(const Scope& scope, const Rulebook& book, const std::vector<fs::path>& files,
                           const GivenRules& earlier) {
  RuleDelivery delivery;
  for (const Rule& rule : book.rules) {
    const auto matches = [&](const fs::path& file) { return rule.matches(scope, file); };
    if (rule.applies == Applies::always || (rule.applies == Applies::to_paths && std::ranges::any_of(files, matches))) {
      add_rule_text(rule, earlier, delivery);
    }
  }
  if (!delivery.text.empty())
    delivery.text.insert(0, "Follow each rule when you work in the root that it governs.\n\n");
  add_guide_list(book, {}, earlier, delivery);
  add_subfolder_lists(book, earlier, delivery);
  for (const auto& [label, cause] : book.problems) {
    if (is_news("problem " + label, cause, earlier, delivery))
      delivery.state(fmt::format("Cannot use {}: {}.", label, cause));
  }
  return delivery;
}

RuleDelivery deliver_rules_for(const Scope& scope, const Rulebook& book, const fs::path& file,
                               const GivenRules& earlier) {
  RuleDelivery delivery;
  for (const Rule& rule : book.rules) {
    if (rule.applies == Applies::to_paths && rule.matches(scope, file)) add_rule_text(rule, earlier, delivery);
  }
  add_subfolder_lists(book, earlier, delivery);
  return delivery;
}

GivenRules loaded_by_reading(const Scope& scope, const Rulebook& book, const std::vector<fs::path>& files) {
  GivenRules loaded;
  for (const Rule& rule : book.rules) {
    const auto matches = [&](const fs::path& file) { return rule.matches(scope, file); };
    if (!rule.own_once_read || std::ranges::none_of(files, matches)) continue;
    loaded[rule.label] = rule.text;
    if (!rule.same_as.empty()) loaded[rule.same_as] = rule.text;
  }
  return loaded;
}

RuleDelivery load_rule(const Rulebook& book, std::string_view label) {
  const auto rule = std::ranges::find(book.rules, label, &Rule::label);
  if (rule == book.rules.end()) {
    throw Error(ErrorKind::not_found, fmt::format("there is no rule {}", label), "Without a name, `rules` lists them.");
  }
  return {{rule_block(*rule, rule->text) + cut_note(*rule)}, {{rule->label, rule->text}}};
}

std::string load_skill(const Rulebook& book, std::string_view name) {
  std::vector<std::string> names;
  for (const Skill& skill : book.skills) {
    if (skill.name == name || qualified_name(skill) == name) {
      if (!skill.for_model) {
        throw Error(ErrorKind::refused, fmt::format("the skill {} has `disable-model-invocation: true`", name),
                    fmt::format("Only the user starts it, by mentioning @{}.", skill.label));
      }
      const std::string folder = fmt::format("folder=\"{}\"", skill.path.parent_path().string());
      return tagged("skill", qualified_name(skill), skill.text, folder) + cut_note(skill);
    }
    if (skill.for_model && skill.same_as.empty() && names.size() < 100) names.push_back(qualified_name(skill));
  }
  throw Error(ErrorKind::not_found, fmt::format("there is no skill {}", name),
              names.empty() ? "No root has a skill." : fmt::format("The skills include: {}.", join(names, ", ")));
}

}  // namespace banyan
