// What an agent says of its session as a whole: its options, its commands and its usage.
#include <algorithm>

#include "agent/acp_messages.h"

namespace banyan {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> categories_by_common_name{
    {{"mode", "mode"}, {"model", "model"}, {"effort", "thought_level"}}};

std::vector<Choice> choices_in(const json::array& entries, std::string_view id_key) {
  std::vector<Choice> choices;
  for (const auto& entry : entries) {
    const std::string name = string_at(entry, "name");
    const std::string description = string_at(entry, "description");
    if (std::string id = string_at(entry, id_key); !id.empty()) {
      choices.push_back({std::move(id), description.empty() ? name : description, name});
    }
    for (auto& grouped : choices_in(array_at(entry, "options"), id_key)) choices.push_back(std::move(grouped));
  }
  return choices;
}

std::vector<AgentOption> config_options_in(const json::array& offered) {
  std::vector<AgentOption> options;
  for (const json::value& each : offered) {
    if (string_at(each, "type") != "select") continue;
    const std::string id = string_at(each, "id");
    options.push_back({Selector{string_at(each, "currentValue"), choices_in(array_at(each, "options"), "value"), id},
                       id, string_at(each, "name"), string_at(each, "description"), string_at(each, "category")});
  }
  return options;
}

/// Makes a selector and its entry among the options agree. A new list of options supersedes the older forms.
void align_selector(AgentControls& controls, SelectorKind kind, bool options_are_new) {
  Selector& selector = controls.selector(kind);
  const std::string word(word_of(kind));
  const auto listed = std::ranges::find(controls.options, word, &AgentOption::category);
  if (listed != controls.options.end()) {
    if (options_are_new) selector = static_cast<const Selector&>(*listed);
    listed->current = selector.current;
  } else if (!selector.config_id.empty()) {
    selector = {};
  } else if (!selector.choices.empty()) {
    controls.options.push_back({selector, word, kind == SelectorKind::mode ? "Mode" : "Model", "", word});
  }
}

}  // namespace

const AgentOption* AgentControls::option(std::string_view name) const {
  for (const auto& [common, category] : categories_by_common_name) {
    const auto first = std::ranges::find(options, category, &AgentOption::category);
    if (name == common && first != options.end()) return &*first;
  }
  const auto found = std::ranges::find(options, name, &AgentOption::id);
  return found != options.end() ? &*found : nullptr;
}

std::string AgentControls::common_name(const AgentOption& offered) const {
  for (const auto& [common, category] : categories_by_common_name) {
    if (option(common) == &offered) return std::string(common);
  }
  return offered.id;
}

std::vector<Choice> commands_in(const json::value& update) {
  return choices_in(array_at(update, "availableCommands"), "name");
}

void merge_selectors(AgentControls& controls, const json::value& message) {
  if (const auto& models = member(message, "models"); models.is_object()) {
    controls.model = {string_at(models, "currentModelId"), choices_in(array_at(models, "availableModels"), "modelId")};
  }
  if (const auto& modes = member(message, "modes"); modes.is_object()) {
    controls.mode = {string_at(modes, "currentModeId"), choices_in(array_at(modes, "availableModes"), "id")};
  }
  if (member(message, "currentModeId").is_string()) controls.mode.current = string_at(message, "currentModeId");
  const auto* options = member(message, "configOptions").if_array();
  if (options != nullptr) controls.options = config_options_in(*options);
  for (const SelectorKind kind : selector_kinds) align_selector(controls, kind, options != nullptr);
}

void take_choice(AgentControls& controls, const std::string& option, const std::string& value) {
  const auto chosen = std::ranges::find(controls.options, option, &AgentOption::id);
  if (chosen == controls.options.end()) return;
  chosen->current = value;
  if (const auto kind = enum_named<SelectorKind>(controls.common_name(*chosen)))
    controls.selector(*kind).current = value;
}

void merge_usage_update(AgentUsage& usage, const json::value& update) {
  usage.context_used = integer_at(update, "used");
  usage.context_size = integer_at(update, "size");
  const json::value& cost = member(update, "cost");
  if (!member(cost, "amount").is_number()) return;
  usage.cost = std::clamp(member(cost, "amount").to_number<double>(), 0.0, 1e9);
  usage.currency = string_at(cost, "currency");
}

void add_prompt_usage(AgentUsage& usage, const json::value& response) {
  const auto tokens = [&](std::string_view key) {
    return std::clamp<std::int64_t>(integer_at(member(response, "usage"), key), 0, INT32_MAX);
  };
  usage.input_tokens += tokens("inputTokens") + tokens("cachedWriteTokens");
  usage.output_tokens += tokens("outputTokens");
  usage.cached_tokens += tokens("cachedReadTokens");
}

}  // namespace banyan
