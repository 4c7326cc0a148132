#include "team/ledgers.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "direction/directions.h"
#include "store/database.h"
#include "team/ledger_edits.h"

namespace banyan {
namespace {

LedgerSection ledger_section_named(std::string_view name) {
  const auto* found = std::ranges::find(ledger_sections, name, [](LedgerSection kind) { return name_of(kind); });
  return found != ledger_sections.end() ? *found : LedgerSection::fact;
}

Columns ledgers_columns(Ledgers& ledgers) {
  return {{"mainline_goal", ledgers.goal}, {"last_entry", ledgers.last_entry}};
}

Columns ledger_entry_columns(LedgerEntry& entry) {
  return {{"kind", entry.kind, word_of<LedgerSection>, ledger_section_named}, {"id", entry.id}, {"text", entry.text}};
}

Columns ledger_step_columns(LedgerStep& step) {
  return {{"id", step.id},        {"title", step.title},   {"dependencies", step.after, '\n'},
          {"state", step.state},  {"member", step.member}, {"blockers", step.blockers, '\n'},
          {"result", step.result}};
}

}  // namespace

std::string_view name_of(LedgerSection kind) {
  constexpr std::array names{"facts", "assumptions", "criteria"};
  return names.at(static_cast<std::size_t>(kind));
}

const LedgerStep* Ledgers::step(std::string_view id) const {
  const auto found = std::ranges::find(steps, id, &LedgerStep::id);
  return found != steps.end() ? &*found : nullptr;
}

LedgerStore::LedgerStore(Database& database, std::string workspace_id, std::string direction_id)
    : database_(database),
      workspace_id_(std::move(workspace_id)),
      direction_id_(std::move(direction_id)),
      id_(direction_id_.empty() ? workspace_id_ : direction_id_) {}

Ledgers LedgerStore::read() const {
  Ledgers ledgers;
  database_.transaction([&] {
    ledgers = first_of(database_.select(ledgers_columns, "ledgers WHERE id = ?", {id_})).value_or(Ledgers());
    if (const auto direction = Directions(database_).with_id(direction_id_)) ledgers.goal = direction->goal;
    ledgers.entries = database_.list("ledger_entries", {"ledgers", id_}, ledger_entry_columns);
    ledgers.steps = database_.list("ledger_steps", {"ledgers", id_}, ledger_step_columns);
  });
  return ledgers;
}

Ledgers LedgerStore::change(const std::function<void(Ledgers&)>& edit) {
  Ledgers ledgers;
  database_.transaction([&] {
    ledgers = read();
    edit(ledgers);
    require_sound(ledgers);
    write(ledgers);
  });
  return ledgers;
}

void LedgerStore::write(const Ledgers& ledgers) {
  database_.write("REPLACE INTO ledgers", ledgers_columns,
                  Ledgers{.goal = direction_id_.empty() ? ledgers.goal : "", .last_entry = ledgers.last_entry},
                  {{"id", id_}, {"workspace", workspace_id_}, {"direction", null_if_empty(direction_id_)}});
  Directions(database_).set_goal(direction_id_, ledgers.goal);
  database_.set_list("ledger_entries", {"ledgers", id_}, ledger_entry_columns, ledgers.entries);
  database_.set_list("ledger_steps", {"ledgers", id_}, ledger_step_columns, ledgers.steps);
}

}  // namespace banyan
