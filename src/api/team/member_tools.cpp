// The tools with which an orchestrator hands work to members.
#include <fmt/format.h>

#include <algorithm>

#include "api/proposal/proposal_steps.h"
#include "api/session/chat_choices.h"
#include "api/typed.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "session/narrowing.h"
#include "session/sessions.h"
#include "team/member_text.h"
#include "team/team.h"
#include "team/team_limits.h"

namespace banyan {
namespace {

// Agents give up on an MCP call after a minute or more.
constexpr std::int64_t longest_member_wait = 50;
constexpr std::size_t role_limit = 40;

/// 0 for an orchestrator; nothing for a session that is in no team.
std::optional<int> depth_in_team(const TeamStore& store, const SessionScope& session) {
  if (store.is_orchestrator(session.record())) return 0;
  const auto found = store.member(session.id());
  return found ? std::optional(found->depth) : std::nullopt;
}

int depth_of_new_member(const TeamStore& store, const SessionScope& parent) {
  const auto depth = depth_in_team(store, parent);
  if (!depth) {
    throw Error(ErrorKind::refused, "this session is no orchestrator, so it cannot start members",
                "The user opens the orchestrator with `banyan direction chat NAME`.");
  }
  if (const auto limit = TeamLimits(parent.settings()).depth; *depth >= limit) {
    throw Error(ErrorKind::refused, fmt::format("members go at most {} deep (team.max_depth)", limit),
                "Do the work yourself, or say in your result what is left.");
  }
  return *depth + 1;
}

struct MemberStartArguments {
  BANYAN_REQUIRED(std::string, role, "A short name");
  BANYAN_REQUIRED(std::string, task, "All it needs to know");
  BANYAN_OPTION(std::string, agent, "Default: yours");
  BANYAN_OPTION(std::optional<std::string>, project, "The only one it may write");
  BANYAN_OPTION(std::optional<std::string>, proposal, "Apply this PROJECT/ID");
  BANYAN_OPTION(bool, read_only, "");
  BANYAN_OPTION(std::optional<Approval>, approve, "At most yours");
};
BOOST_DESCRIBE_STRUCT(MemberStartArguments, (), (role, task, agent, project, proposal, read_only, approve));

std::string checked_role(std::string_view typed) {
  std::string role(trim(typed));
  if (role.empty() || role.size() > role_limit || printable(role) != role || role.find('\n') != std::string::npos) {
    throw Error(ErrorKind::usage, fmt::format("a role is one line of 1 to {} bytes", role_limit),
                "Name it in a word or two, and put the rest in the task.");
  }
  return role;
}

SessionRecord member_record(const MemberStartArguments& given, const SessionScope& parent) {
  if (given.read_only && given.project) {
    throw Error(ErrorKind::usage, "give project or read_only, not both");
  }
  if (given.read_only) return narrowed_record(parent.record(), {});
  if (!given.project) return same_scope_record(parent.record());
  return narrowed_record(parent.record(), parent.scope().root(*given.project).name);
}

Approval member_approval(Request& request, const SessionScope& parent, std::optional<Approval> asked) {
  Services& services = request.services();
  Approval loosest = services.teams.approval_of(parent.record());
  std::string bound = fmt::format("your own approval policy is {}", word_of(loosest));
  if (const std::string mode = services.teams.mode_of(parent.id()); !mode.empty()) {
    loosest = Approval::ask;
    bound = fmt::format("the user has put you in the mode {}, so your members must ask", mode);
  }
  const Approval approval = asked.value_or(loosest);
  if (approval <= loosest) return approval;
  throw Error(ErrorKind::refused, fmt::format("a member cannot have approve={}: {}", word_of(approval), bound),
              "Leave out approve.");
}

AgentProfile member_agent(Request& request, const SessionScope& parent, const SessionScope& session,
                          Approval approval) {
  const auto agent = choose_agent(request, parent);
  if (!agent) throw Error(ErrorKind::not_found, "no agent is installed", "The user runs `banyan agent install NAME`.");
  const AgentLaunch launch = plan_chat_launch(*agent, session, approval);
  std::ranges::for_each(launch.warnings, request.notifier());
  return *agent;
}

struct StartedMember : Member {};
BOOST_DESCRIBE_STRUCT(StartedMember, (), (session, role));

StartedMember start_member(Request& request, const MemberStartArguments& given) {
  Services& services = request.services();
  const auto parent = request.session();
  const int depth = depth_of_new_member(services.teams.store(), *parent);
  Member started{.team = TeamKey{},
                 .parent = parent->id(),
                 .role = checked_role(given.role),
                 .task = given.task,
                 .approval = member_approval(request, *parent, given.approve),
                 .depth = depth};
  if (given.proposal && (given.project || given.read_only)) {
    throw Error(ErrorKind::usage, "a proposal's member writes its owner, so it takes no project or read_only");
  }
  const auto apply = given.proposal ? std::optional(prepare_apply(request, *given.proposal)) : std::nullopt;
  if (apply) started.task += "\n\n" + apply->prompt;
  const auto session = services.sessions.draft(apply ? apply->record : member_record(given, *parent), request.caller());
  started.agent = member_agent(request, *parent, *session, started.approval).name;
  std::vector<std::string> writable;
  for (const Root& root : session->scope().roots) {
    if (root.writable) writable.push_back(root.name);
  }
  started.writes = join(writable, ", ");
  services.teams.start_member(session, started);
  if (apply) note_apply(request, *apply);
  started.session = session->id();
  return {started};
}

std::string started_member_text(const StartedMember& started) {
  return fmt::format("Started {} ({}): {}, writes {}, approve={}.\n", started.role, started.session, started.agent,
                     started.writes.empty() ? "nothing" : started.writes, word_of(started.approval));
}

Member own_member(Request& request, const std::string& name) {
  return request.services().teams.store().own_member(request.session()->id(), name);
}

struct MemberOutcome : Member {};
BOOST_DESCRIBE_STRUCT(MemberOutcome, (), (session, role, state, result));

struct MemberOutcomes {
  std::vector<MemberOutcome> members;
  bool has_no_members = false;
};
BOOST_DESCRIBE_STRUCT(MemberOutcomes, (), (members));

std::string member_outcomes_text(const MemberOutcomes& outcomes) {
  std::string text = outcomes.has_no_members ? "You have no members.\n" : "";
  for (const Member& one : outcomes.members) text += member_report(one) + '\n';
  return text;
}

struct NamedMember {
  BANYAN_REQUIRED(std::string, member, "Role or id");
};
BOOST_DESCRIBE_STRUCT(NamedMember, (), (member));

struct MemberSendArguments : NamedMember {
  BANYAN_REQUIRED(std::string, text, "");
};
BOOST_DESCRIBE_STRUCT(MemberSendArguments, (NamedMember), (text));

TextOnly send_to_member(Request& request, const MemberSendArguments& given) {
  const Member target = own_member(request, given.member);
  Services& services = request.services();
  const auto session = services.sessions.open(target.session, request.caller());
  session->set_caller(request.caller());
  services.teams.send(session, given.text);
  return {fmt::format("{} gets it {}.\n", target.role,
                      target.state == MemberState::working ? "when its turn ends" : "now, and is at work again")};
}

/// A result that the user looks at, or that answers a call from a turn that has ended, must still wake the parent.
MemberOutcomes await_results(Request& request, const std::vector<std::string>& named, std::chrono::seconds timeout) {
  const std::string parent = request.session()->id();
  if (!depth_in_team(request.services().teams.store(), *request.session())) return {};
  // The request's session may be only the agent's view of this one.
  const auto chat = request.services().sessions.open(parent, request.caller())->existing_part<Chat>();
  const auto running_turn = [&] { return chat && chat->turn_running() ? chat->transcript().prompt_seq() : 0; };
  const std::int64_t asking_turn = request.bound() ? running_turn() : 0;
  const auto listens = [&] { return asking_turn != 0 && running_turn() == asking_turn; };
  MemberOutcomes outcomes;
  for (const Member& one : request.services().teams.wait(parent, named, timeout, listens, request.stop())) {
    outcomes.members.push_back({one});
  }
  return outcomes;
}

struct MemberWaitArguments {
  BANYAN_OPTION(Strings, members, "");
  BANYAN_OPTION(std::int64_t, timeout, "Seconds, at most 50") = longest_member_wait;
};
BOOST_DESCRIBE_STRUCT(MemberWaitArguments, (), (members, timeout));

MemberOutcomes wait_for_members(Request& request, const MemberWaitArguments& given) {
  Strings named;
  for (const std::string& name : given.members) named.push_back(own_member(request, name).session);
  return await_results(request, named, std::chrono::seconds(std::min(given.timeout, longest_member_wait)));
}

std::string awaited_members_text(const MemberOutcomes& outcomes) {
  if (outcomes.members.empty()) return "No member is at work, and you have had every result.\n";
  const bool working = std::ranges::count(outcomes.members, MemberState::working, &Member::state) > 0;
  return member_outcomes_text(outcomes) + (working ? "Wait again, or end your turn: each result wakes you.\n" : "");
}

struct MemberResultArguments {
  BANYAN_OPTION(std::optional<std::string>, member, "");
};
BOOST_DESCRIBE_STRUCT(MemberResultArguments, (), (member));

MemberOutcomes member_result(Request& request, const MemberResultArguments& given) {
  Strings named;
  if (given.member) {
    named.push_back(own_member(request, *given.member).session);
  } else {
    for (const Member& one : request.services().teams.store().members_of(request.session()->id()))
      named.push_back(one.session);
  }
  return named.empty() ? MemberOutcomes{.has_no_members = true} : await_results(request, named, {});
}

MemberOutcomes cancel_member(Request& request, const NamedMember& given) {
  const std::string session = own_member(request, given.member).session;
  request.services().teams.cancel(session);
  return {std::vector{MemberOutcome{own_member(request, session)}}};
}

}  // namespace

Operations member_tools() {
  return {
      {.name = "member_start",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Start another agent on a task, in the background. Its result wakes you.",
       .handler = handler_of<start_member, started_member_text>},
      {.name = "member_send",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Give a member its next prompt.",
       .handler = handler_of<send_to_member>},
      {.name = "member_wait",
       .door = Door::tool,
       .summary = "Wait for the results of all these members, or of any.",
       .handler = handler_of<wait_for_members, awaited_members_text>},
      {.name = "member_result",
       .door = Door::tool,
       .summary = "State and result of a member, or of all.",
       .handler = handler_of<member_result, member_outcomes_text>},
      {.name = "member_cancel",
       .door = Door::tool,
       .effect = Effect::discards,
       .summary = "End a member. Its changes stay.",
       .handler = handler_of<cancel_member, member_outcomes_text>},
  };
}

}  // namespace banyan
