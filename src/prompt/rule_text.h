#pragma once

#include <map>

#include "prompt/rules.h"

// What a model is told of rules and skills.
namespace banyan {

/// What a model has been given: each rule's text by its label, and the list and the problems likewise.
using GivenRules = std::map<std::string, std::string>;

struct RuleDelivery : PromptPart {
  GivenRules given;  // by this delivery
};

/// The rules that always apply or match one of the files, and the list of the other rules and the skills.
/// Whatever the model has in its present form is left out.
RuleDelivery deliver_rules(const Scope& scope, const Rulebook& book, const std::vector<fs::path>& files,
                           const GivenRules& earlier);

/// Only the rules whose patterns match the file, and the lists of the subfolders on the way to it.
RuleDelivery deliver_rules_for(const Scope& scope, const Rulebook& book, const fs::path& file,
                               const GivenRules& earlier);

/// What the agent has loaded itself, since its own tool read these files.
GivenRules loaded_by_reading(const Scope& scope, const Rulebook& book, const std::vector<fs::path>& files);

/// One rule by its label, up to the limit of a file. Throws if there is none.
RuleDelivery load_rule(const Rulebook& book, std::string_view label);

/// By `name`, in the first root that has it, or by `root:name`, or `root:folder:name`. Throws if there is none.
std::string load_skill(const Rulebook& book, std::string_view name);

}  // namespace banyan
