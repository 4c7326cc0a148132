#include "api/team/ledger_view.h"

#include "team/ledger_edits.h"

namespace banyan {
namespace {

json::value step_member_json(const LedgerStep& step, const std::vector<Member>& members) {
  if (step.member.empty()) return nullptr;
  const Member* member = member_of_step(step, members);
  if (member == nullptr) return json::object{{"role", step.member}, {"session", nullptr}, {"state", "not started"}};
  return json::object{{"role", member->role}, {"session", member->session}, {"state", name_of(member->state)}};
}

}  // namespace

json::object ledgers_json(const Ledgers& ledgers, const std::vector<Member>& members) {
  json::object data{{"goal", ledgers.goal}};
  for (const LedgerSection kind : ledger_sections) {
    json::array entries;
    for (const LedgerEntry& entry : ledgers.entries) {
      if (entry.kind == kind) entries.push_back(json::object{{"id", entry.id}, {"text", entry.text}});
    }
    data[name_of(kind)] = std::move(entries);
  }
  json::array steps;
  for (const LedgerStep& step : ledgers.steps) {
    steps.push_back(json::object{{"id", step.id},
                                 {"title", step.title},
                                 {"after", to_array(step.after)},
                                 {"awaits", to_array(awaited_steps(ledgers, step))},
                                 {"state", name_of(step.state)},
                                 {"member", step_member_json(step, members)},
                                 {"blockers", to_array(step.blockers)},
                                 {"result", step.result}});
  }
  data["steps"] = std::move(steps);
  return data;
}

}  // namespace banyan
