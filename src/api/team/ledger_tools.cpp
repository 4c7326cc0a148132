// The tools take no direction: they reach the ledgers of the calling session's, and so never another's.
#include <fmt/format.h>

#include "api/team/ledger_view.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/text.h"
#include "session/session.h"
#include "team/ledger_edits.h"

namespace banyan {
namespace {

LedgerStore ledgers_of_caller(Request& request) {
  const SessionRecord& record = request.session()->record();
  if (record.workspace_id.empty()) {
    throw Error(ErrorKind::refused, "ledgers belong to a saved workspace, and this session is in none",
                "Go on without them. The user can save one with `banyan workspace create`.");
  }
  return {request.services().database, record.workspace_id, record.direction_id};
}

std::vector<Member> members_with_caller(Request& request) {
  return TeamStore(request.services().database).members(team_of(request.session()->record()));
}

bool called_by_member(Request& request) {
  return TeamStore(request.services().database).member(request.session()->id()).has_value();
}

Error beyond_a_member(const std::string& what) {
  return {ErrorKind::refused, "a member cannot " + what,
          "It can add facts and assumptions, and set the state, blockers and result of its own step. Put anything else "
          "in your report."};
}

void require_own_step(Request& request, const Ledgers& ledgers, const StepChange& change) {
  if (change.title || change.after || change.member) throw beyond_a_member("plan or assign steps");
  const auto members = members_with_caller(request);
  const LedgerStep* step = ledgers.step(change.id);
  const Member* owner = step != nullptr ? member_of_step(*step, members) : nullptr;
  if (owner == nullptr || owner->session != request.session()->id()) {
    throw beyond_a_member("change a step that is not its own");
  }
}

ShownLedgers ledger_read_tool(Request& request) {
  return {ledgers_of_caller(request).read(), members_with_caller(request)};
}

std::string read_ledgers_text(const ShownLedgers& ledgers) {
  if (ledgers.empty()) return "The ledgers are empty.\n";
  const std::string goal = ledgers.goal.empty() ? "" : fmt::format("Goal: {}\n", ledgers.goal);
  return goal + ledgers_text(ledgers, member_labels(ledgers, ledgers.members));
}

struct LedgerNoteArguments {
  BANYAN_OPTION(std::optional<std::string>, goal, "");
  BANYAN_OPTION(Strings, facts, "");
  BANYAN_OPTION(Strings, assumptions, "");
  BANYAN_OPTION(Strings, criteria, "");
  BANYAN_OPTION(Strings, remove, "Ids of entries or steps");
};
BOOST_DESCRIBE_STRUCT(LedgerNoteArguments, (), (goal, facts, assumptions, criteria, remove));

struct NotedLedgers : ShownLedgers {
  std::string changes;
};
BOOST_DESCRIBE_STRUCT(NotedLedgers, (ShownLedgers), ());

NotedLedgers ledger_note_tool(Request& request, const LedgerNoteArguments& given) {
  const bool sets_terms = given.goal || !given.criteria.empty() || !given.remove.empty();
  if (sets_terms && called_by_member(request))
    throw beyond_a_member("change the goal or the criteria, or remove anything");
  std::string text;
  const Ledgers changed = ledgers_of_caller(request).change([&](Ledgers& ledgers) {
    if (given.goal) {
      ledgers.goal = checked_goal(*given.goal);
      text += "Set the goal.\n";
    }
    for (const std::string& id : given.remove) {
      remove_from_ledgers(ledgers, id);
      text += fmt::format("Removed {}.\n", id);
    }
    const auto note = [&](LedgerSection kind, const Strings& entries) {
      Strings ids;
      for (const std::string& entry : entries) ids.push_back(add_entry(ledgers, kind, entry));
      if (!ids.empty()) text += fmt::format("Noted {}: {}.\n", name_of(kind), join(ids, ", "));
    };
    note(LedgerSection::fact, given.facts);
    note(LedgerSection::assumption, given.assumptions);
    note(LedgerSection::criterion, given.criteria);
    if (text.empty()) {
      throw Error(ErrorKind::usage, "there is nothing to note", "Give goal, facts, assumptions, criteria or remove.");
    }
  });
  return {ShownLedgers{changed, members_with_caller(request)}, std::move(text)};
}

struct LedgerStepArguments {
  BANYAN_REQUIRED(std::string, id, "Short, lower case");
  BANYAN_OPTION(std::optional<std::string>, title, "");
  BANYAN_OPTION(std::optional<Strings>, after, "Steps that must be done first");
  BANYAN_OPTION(std::optional<StepState>, state, "");
  BANYAN_OPTION(std::optional<std::string>, member, "Its role");
  BANYAN_OPTION(std::optional<Strings>, blockers, "");
  BANYAN_OPTION(std::optional<std::string>, result, "");
};
BOOST_DESCRIBE_STRUCT(LedgerStepArguments, (), (id, title, after, state, member, blockers, result));

ShownLedgers ledger_step_tool(Request& request, const LedgerStepArguments& given) {
  const StepChange change{given.id, given.title, given.after, given.state, given.member, given.blockers, given.result};
  const bool by_member = called_by_member(request);
  const Ledgers changed = ledgers_of_caller(request).change([&](Ledgers& ledgers) {
    if (by_member) require_own_step(request, ledgers, change);
    change_step(ledgers, change);
  });
  return {changed, members_with_caller(request)};
}

std::string changed_step_text(const ShownLedgers& ledgers, const LedgerStepArguments& given) {
  return step_text(ledgers, *ledgers.step(given.id), member_labels(ledgers, ledgers.members)) + '\n';
}

}  // namespace

Operations ledger_tools() {
  return {
      {.name = "ledger_read",
       .door = Door::tool,
       .summary = "Read this direction's goal, facts, assumptions, acceptance criteria, steps and progress.",
       .handler = handler_of<ledger_read_tool, read_ledgers_text>},
      {.name = "ledger_note",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Set the goal, or add one-line entries to the task ledger.",
       .handler = handler_of<ledger_note_tool, &NotedLedgers::changes>},
      {.name = "ledger_step",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Add a step (needs title) or update one. What you leave out is kept.",
       .handler = handler_of<ledger_step_tool, changed_step_text>},
  };
}

}  // namespace banyan
