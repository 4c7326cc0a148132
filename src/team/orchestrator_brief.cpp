#include "team/orchestrator_brief.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "files/encoding.h"
#include "team/ledger_text.h"
#include "team/member_text.h"

namespace banyan {
namespace {

constexpr std::string_view built_in_instructions =
#include "orchestrator.md.inc"
    ;
constexpr std::size_t instructions_limit = 64'000;
constexpr std::size_t briefed_members = 20;

std::string members_brief(const std::vector<Member>& members) {
  std::string text;
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Member& member = members[i];
    if (i + briefed_members < members.size() && member.state != MemberState::working) {
      ++left_out;
    } else {
      text += fmt::format("  {} ({}): {}\n", member.role, member.session, word_of(member.state));
    }
  }
  if (left_out > 0) text += fmt::format("  and {} earlier ones\n", left_out);
  return text.empty() ? text : "Your members\n" + text;
}

}  // namespace

OrchestratorInstructions orchestrator_instructions(const Directories& directories) {
  const fs::path file = directories.config / "orchestrator.md";
  std::string text = read_file(file, instructions_limit).value_or("");
  if (!is_utf8(text) || text.find('\0') != std::string::npos) {
    throw Error(ErrorKind::failed, file.string() + " is not UTF-8 text",
                "Convert it, or delete it to use Banyan's own.");
  }
  std::erase(text, '\r');
  const std::string_view own = trim(without_bom(text));
  return {std::string(own.empty() ? trim(built_in_instructions) : own), file, !own.empty()};
}

std::string orchestrator_brief(const SessionScope& session, bool with_instructions) {
  const SessionRecord& record = session.record();
  const TeamStore teams(session.host().database);
  if (!teams.is_orchestrator(record)) return {};
  std::string brief;
  if (with_instructions) {
    brief = fmt::format("<role>\n{}\n</role>\n\n", orchestrator_instructions(session.host().directories).text);
  }
  const Ledgers ledgers = LedgerStore(session.host().database, record.workspace_id, record.direction_id).read();
  return brief + fmt::format("<ledgers>\nDirection: {}\nGoal: {}\n{}{}</ledgers>\n\n", direction_name_of(record),
                             ledgers.goal.empty() ? "(none yet)" : ledgers.goal,
                             ledgers_brief(ledgers, member_labels(ledgers, teams.members(team_of(record)))),
                             members_brief(teams.members_of(record.id)));
}

PromptFraming team_framing() {
  PromptFraming framing;
  framing.role = [](const SessionScope& session) {
    const auto member = TeamStore(session.host().database).member(session.id());
    return member ? member_briefing(*member) : "";
  };
  framing.brief = orchestrator_brief;
  return framing;
}

}  // namespace banyan
