#include "team/ledgers.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "store/database.h"
#include "team/ledger_edits.h"

namespace banyan {
namespace {

LedgerSection ledger_section_named(std::string_view name) {
  const auto* found = std::ranges::find(ledger_sections, name, [](LedgerSection kind) { return name_of(kind); });
  return found != ledger_sections.end() ? *found : LedgerSection::fact;
}

std::vector<std::string> stored_lines(const std::string& text) {
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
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
    for (const Row& row : database_.query("SELECT mainline_goal, last_entry FROM ledgers WHERE id = ?", {id_})) {
      ledgers.goal = row.text(0);
      ledgers.last_entry = static_cast<int>(row.integer(1));
    }
    for (const Row& row : database_.query("SELECT goal FROM directions WHERE id = ?", {id_}))
      ledgers.goal = row.text(0);
    for (const Row& row :
         database_.query("SELECT kind, id, text FROM ledger_entries WHERE ledgers = ? ORDER BY position", {id_})) {
      ledgers.entries.push_back({ledger_section_named(row.text(0)), row.text(1), row.text(2)});
    }
    for (const Row& row : database_.query("SELECT id, title, dependencies, state, member, blockers, result "
                                          "FROM ledger_steps WHERE ledgers = ? ORDER BY position",
                                          {id_})) {
      ledgers.steps.push_back({row.text(0), row.text(1), stored_lines(row.text(2)),
                               enum_named<StepState>(row.text(3)).value_or(StepState::pending), row.text(4),
                               stored_lines(row.text(5)), row.text(6)});
    }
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
  database_.execute("DELETE FROM ledgers WHERE id = ?", {id_});
  database_.execute("INSERT INTO ledgers VALUES (?, ?, nullif(?, ''), ?, ?)",
                    {id_, workspace_id_, direction_id_, direction_id_.empty() ? ledgers.goal : "", ledgers.last_entry});
  database_.execute("UPDATE directions SET goal = ? WHERE id = ?", {ledgers.goal, id_});
  int position = 0;
  for (const LedgerEntry& entry : ledgers.entries) {
    database_.execute("INSERT INTO ledger_entries VALUES (?, ?, ?, ?, ?)",
                      {id_, position++, name_of(entry.kind), entry.id, entry.text});
  }
  for (const LedgerStep& step : ledgers.steps) {
    database_.execute("INSERT INTO ledger_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      {id_, position++, step.id, step.title, join(step.after, "\n"), word_of(step.state), step.member,
                       join(step.blockers, "\n"), step.result});
  }
}

}  // namespace banyan
