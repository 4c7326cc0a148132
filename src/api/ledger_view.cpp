#include "api/ledger_view.h"

#include "direction/ledger_edits.h"

namespace banyan {

json::object ledgers_json(const Ledgers& ledgers) {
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
                                 {"member", step.member.empty() ? json::value() : json::value(step.member)},
                                 {"blockers", to_array(step.blockers)},
                                 {"result", step.result}});
  }
  data["steps"] = std::move(steps);
  return data;
}

}  // namespace banyan
