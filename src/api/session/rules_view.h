#pragma once

#include "api/request.h"

namespace banyan {

/// What a person looks at with `banyan tool` has not reached the model.
bool is_from_model(Request& request);

struct ShownGuide {
  std::string path;
  std::optional<std::string> root;
  std::string description;
  std::string state;
};
BOOST_DESCRIBE_STRUCT(ShownGuide, (), (path, root, description, state));

struct ShownRule : ShownGuide {
  std::string applies;
  Strings paths;
};
BOOST_DESCRIBE_STRUCT(ShownRule, (ShownGuide), (applies, paths));

struct ShownSkill : ShownGuide {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(ShownSkill, (ShownGuide), (name));

struct UnusableGuide {
  std::string path;
  std::string cause;
};
BOOST_DESCRIBE_STRUCT(UnusableGuide, (), (path, cause));

struct SessionRules {
  std::vector<ShownRule> rules;
  std::vector<ShownSkill> skills;
  std::vector<UnusableGuide> rule_problems;
};
BOOST_DESCRIBE_STRUCT(SessionRules, (), (rules, skills, rule_problems));

SessionRules session_rules(const SessionScope& session, const std::stop_token& stop);
std::string session_rules_text(const SessionRules& shown);

/// What an MCP client is told of the rules. Empty if there are none, or if a chat's prompts bring them.
std::string rules_instruction(const SessionScope& session, const std::stop_token& stop);

/// Ends an agent's tool result with the conditional rules for the file that it touched, the first time that they apply.
void offer_rules_for(Request& request, const std::filesystem::path& file);

}  // namespace banyan
