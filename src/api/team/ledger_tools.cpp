// The tools take no direction: they reach the ledgers of the calling session's, and so never another's.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/request.h"
#include "api/team/ledger_view.h"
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

Reply ledger_read_tool(Request& request) {
  const Ledgers ledgers = ledgers_of_caller(request).read();
  const std::string goal = ledgers.goal.empty() ? "" : fmt::format("Goal: {}\n", ledgers.goal);
  const auto members = members_with_caller(request);
  return {ledgers.empty() ? "The ledgers are empty.\n" : goal + ledgers_text(ledgers, member_labels(ledgers, members)),
          ledgers_json(ledgers, members)};
}

Reply ledger_note_tool(Request& request) {
  const bool sets_terms = request.has("goal") || !request.list("criteria").empty() || !request.list("remove").empty();
  if (sets_terms && called_by_member(request))
    throw beyond_a_member("change the goal or the criteria, or remove anything");
  std::string text;
  const Ledgers changed = ledgers_of_caller(request).change([&](Ledgers& ledgers) {
    if (request.has("goal")) {
      ledgers.goal = checked_goal(request.text("goal"));
      text += "Set the goal.\n";
    }
    for (const std::string& id : request.list("remove")) {
      remove_from_ledgers(ledgers, id);
      text += fmt::format("Removed {}.\n", id);
    }
    for (const LedgerSection kind : ledger_sections) {
      std::vector<std::string> ids;
      for (const std::string& entry : request.list(name_of(kind))) ids.push_back(add_entry(ledgers, kind, entry));
      if (!ids.empty()) text += fmt::format("Noted {}: {}.\n", name_of(kind), join(ids, ", "));
    }
    if (text.empty()) {
      throw Error(ErrorKind::usage, "there is nothing to note", "Give goal, facts, assumptions, criteria or remove.");
    }
  });
  return {text, ledgers_json(changed, members_with_caller(request))};
}

StepChange requested_step_change(Request& request) {
  StepChange change{request.text("id")};
  if (request.has("title")) change.title = request.text("title");
  if (request.has("after")) change.after = request.list("after");
  if (request.has("state")) change.state = step_state_named(request.text("state"));
  if (request.has("member")) change.member = request.text("member");
  if (request.has("blockers")) change.blockers = request.list("blockers");
  if (request.has("result")) change.result = request.text("result");
  return change;
}

Reply ledger_step_tool(Request& request) {
  const StepChange change = requested_step_change(request);
  const Ledgers changed = ledgers_of_caller(request).change([&](Ledgers& ledgers) {
    if (called_by_member(request)) require_own_step(request, ledgers, change);
    change_step(ledgers, change);
  });
  const auto members = members_with_caller(request);
  return {step_text(changed, *changed.step(change.id), member_labels(changed, members)) + '\n',
          ledgers_json(changed, members)};
}

}  // namespace

Operations ledger_tools() {
  const auto list = [](std::string_view name, std::string_view help = "") {
    return Param{name, help, ParamType::list};
  };
  return {
      {.name = "ledger_read",
       .door = Door::tool,
       .summary = "Read this direction's goal, facts, assumptions, acceptance criteria, steps and progress.",
       .handler = ledger_read_tool},
      {.name = "ledger_note",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Set the goal, or add one-line entries to the task ledger.",
       .params = {{.name = "goal"},
                  list("facts"),
                  list("assumptions"),
                  list("criteria"),
                  list("remove", "Ids of entries or steps")},
       .handler = ledger_note_tool},
      {.name = "ledger_step",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Add a step (needs title) or update one. What you leave out is kept.",
       .params = {{.name = "id", .help = "Short, lower case", .required = true},
                  {.name = "title"},
                  list("after", "Steps that must be done first"),
                  {.name = "state", .choices = step_state_names()},
                  {.name = "member", .help = "Its role"},
                  list("blockers"),
                  {.name = "result"}},
       .handler = ledger_step_tool},
  };
}

}  // namespace banyan
