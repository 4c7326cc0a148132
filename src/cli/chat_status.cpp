#include "cli/chat_status.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t most_follow_ups_shown = 5;
constexpr std::int64_t crowded_percent = 80;

struct StatusFact {
  std::string text;
  int rank = 0;  // the highest goes first
  Style style = Style::dim;
};

std::int64_t context_percent(const ChatUsage& usage) {
  return std::llround(100.0 * static_cast<double>(usage.context_used) / static_cast<double>(usage.context_size));
}

std::string chosen_name(const ChatState& state, const std::string& name) {
  const AgentOption* option = state.controls ? state.controls->option(name) : nullptr;
  if (option == nullptr) return state.chosen.contains(name) ? state.chosen.at(name) : "";
  const auto choice = std::ranges::find(option->choices, option->current, &Choice::id);
  return name == "model" && choice != option->choices.end() && !choice->name.empty() ? choice->name : option->current;
}

std::vector<StatusFact> status_facts(const ListedChat& chat, const ChatState& state, Approval approval) {
  const auto named = [&](const std::string& name) {
    const std::string value = chosen_name(state, name);
    return value.empty() || value == "default" ? "" : name + ' ' + value;
  };
  std::string place = chat.workspace.empty() && !chat.roots.empty() ? chat.roots.front().name : chat.workspace;
  if (!chat.direction.empty()) place += '/' + chat.direction;
  std::vector<StatusFact> facts{
      {place, 2},
      {state.agent, 6},
      {chosen_name(state, "model"), 3},
      {named("effort"), 5},
      {named("mode"), 1},
      {fmt::format("approve {}", word_of(approval)), 0, approval == Approval::ask ? Style::dim : Style::yellow}};
  if (state.usage.context_size > 0) {
    const std::int64_t percent = context_percent(state.usage);
    facts.push_back({fmt::format("context {}%", percent), 1, percent >= crowded_percent ? Style::yellow : Style::dim});
  }
  facts.push_back({usage_text(state.usage.session), 4});
  facts.push_back({headline(state.title, 50), 7});
  std::erase_if(facts, [](const StatusFact& fact) { return fact.text.empty(); });
  return facts;
}

}  // namespace

StyledLine status_line(const ListedChat& chat, const ChatState& state, Approval approval, std::size_t columns) {
  for (auto facts = status_facts(chat, state, approval);;
       facts.erase(std::ranges::max_element(facts, {}, &StatusFact::rank))) {
    StyledLine line;
    for (const StatusFact& fact : facts) line.add(line.empty() ? "" : " · ", Style::dim).add(fact.text, fact.style);
    if (line.width() + 3 <= columns || facts.size() == 1) return labelled_rule(line, columns);
  }
}

StyledLines queue_lines(const ChatQueue& queue, bool can_steer, std::size_t columns) {
  StyledLines lines;
  if (queue.queue.empty()) return lines;
  const std::size_t hidden = queue.queue.size() - std::min(queue.queue.size(), most_follow_ups_shown);
  if (hidden > 0) lines.emplace_back("  … " + counted(hidden, "earlier follow-up"), Style::dim);
  for (std::size_t i = hidden; i < queue.queue.size(); ++i) {
    lines.push_back(StyledLine(queue.queue_held ? "  Held: " : "  Queued: ", Style::dim)
                        .add(headline(queue.queue[i].text))
                        .cut(columns));
  }
  const char* sending = can_steer ? " · Ctrl-S steers this turn with the first" : "";
  lines.emplace_back(fmt::format("  Up edits the last{}", queue.queue_held ? " · Enter sends" : sending), Style::dim);
  return lines;
}

std::string usage_report(const ListedChat& chat, const ChatUsage& usage) {
  std::vector<Strings> rows;
  const auto add = [&](const std::string& name, const TokenUsage& used) {
    if (used.empty()) return;
    rows.push_back(
        {name, usage_text(used),
         fmt::format("{} in, {} cached, {} out", used.input_tokens, used.cached_tokens, used.output_tokens)});
  };
  if (usage.context_size > 0) {
    rows.push_back({"Context", fmt::format("{}% full", context_percent(usage)),
                    fmt::format("{} of {} tokens", usage.context_used, usage.context_size)});
  }
  add("Last turn", usage.turn);
  add("This chat", usage.session);
  add(chat.direction.empty() ? "Mainline" : "Direction " + chat.direction, usage.direction);
  return rows.empty() ? "The agent has reported no usage." : table(rows);
}

}  // namespace banyan
