// The tools with which an orchestrator hands work to members.
#include "api/team/member_tools.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/proposal/proposal_steps.h"
#include "api/session/chat_choices.h"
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
std::optional<int> depth_in_team(const TeamStore& store, const Session& session) {
  if (store.is_orchestrator(session.record())) return 0;
  const auto found = store.member(session.id());
  return found ? std::optional(found->depth) : std::nullopt;
}

int depth_of_new_member(const TeamStore& store, const Session& parent) {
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

std::string checked_role(const Request& request) {
  std::string role(trim(request.text("role")));
  if (role.empty() || role.size() > role_limit || printable(role) != role || role.find('\n') != std::string::npos) {
    throw Error(ErrorKind::usage, fmt::format("a role is one line of 1 to {} bytes", role_limit),
                "Name it in a word or two, and put the rest in the task.");
  }
  return role;
}

SessionRecord member_record(const Request& request, const Session& parent) {
  if (request.flag("read_only") && request.has("project")) {
    throw Error(ErrorKind::usage, "give project or read_only, not both");
  }
  if (request.flag("read_only")) return narrowed_record(parent.record(), {});
  if (!request.has("project")) return same_scope_record(parent.record());
  return narrowed_record(parent.record(), parent.scope().root(request.text("project")).name);
}

Approval member_approval(Request& request, const Session& parent) {
  Services& services = request.services();
  Approval loosest = services.teams.approval_of(parent.record());
  std::string bound = fmt::format("your own approval policy is {}", name_of(loosest));
  if (const std::string mode = services.teams.mode_of(parent.id()); !mode.empty()) {
    loosest = Approval::ask;
    bound = fmt::format("the user has put you in the mode {}, so your members must ask", mode);
  }
  const Approval approval = approval_named(request.text("approve")).value_or(loosest);
  if (approval <= loosest) return approval;
  throw Error(ErrorKind::refused, fmt::format("a member cannot have approve={}: {}", name_of(approval), bound),
              "Leave out approve.");
}

AgentLaunch checked_member_launch(Request& request, const AgentProfile& agent, const Session& session,
                                  Approval approval) {
  const Session& parent = *request.session();
  AgentLaunch launch = plan_chat_launch(agent, session, approval);
  const bool as_parent = agent.name == load_chat_record(request.services().database, parent.id()).agent &&
                         session.record().sandboxed && parent.record().sandboxed;
  if (!launch.honours_approval && !as_parent) {
    throw Error(
        ErrorKind::refused,
        fmt::format("{} acts without asking, so it cannot be a member with approve={}", agent.name, name_of(approval)),
        "Choose another agent, or ask the user to go on with `--approve all`.");
  }
  return launch;
}

AgentProfile member_agent(Request& request, const Session& parent, const Session& session, Approval approval) {
  const auto agent = choose_agent(request, parent);
  if (!agent) throw Error(ErrorKind::not_found, "no agent is installed", "The user runs `banyan agent install NAME`.");
  const AgentLaunch launch = checked_member_launch(request, *agent, session, approval);
  std::ranges::for_each(launch.warnings, request.notifier());
  return *agent;
}

Reply start_member(Request& request) {
  Services& services = request.services();
  const auto parent = request.session();
  const int depth = depth_of_new_member(services.teams.store(), *parent);
  Member started{.team = TeamKey{},
                 .parent = parent->id(),
                 .role = checked_role(request),
                 .task = request.text("task"),
                 .approval = member_approval(request, *parent),
                 .depth = depth};
  if (request.has("proposal") && (request.has("project") || request.flag("read_only"))) {
    throw Error(ErrorKind::usage, "a proposal's member writes its owner, so it takes no project or read_only");
  }
  const auto apply = request.has("proposal") ? std::optional(prepare_apply(request)) : std::nullopt;
  if (apply) started.task += "\n\n" + apply->prompt;
  const auto session =
      services.sessions.draft(apply ? apply->record : member_record(request, *parent), request.caller());
  started.agent = member_agent(request, *parent, *session, started.approval).name;
  std::vector<std::string> writable;
  for (const Root& root : session->scope().roots) {
    if (root.writable) writable.push_back(root.name);
  }
  started.writes = join(writable, ", ");
  services.teams.start_member(session, started);
  if (apply) note_apply(request, *apply);
  return {fmt::format("Started {} ({}): {}, writes {}, approve={}.\n", started.role, session->id(), started.agent,
                      writable.empty() ? "nothing" : started.writes, name_of(started.approval)),
          json::object{{"session", session->id()}, {"role", started.role}}};
}

Member own_member(Request& request, const std::string& name) {
  return request.services().teams.store().own_member(request.session()->id(), name);
}

Reply members_reply(const std::vector<Member>& members) {
  std::string text;
  json::array list;
  for (const Member& one : members) {
    text += member_report(one) + "\n";
    list.push_back(json::object{
        {"session", one.session}, {"role", one.role}, {"state", name_of(one.state)}, {"result", one.result}});
  }
  return {text, json::object{{"members", std::move(list)}}};
}

Reply send_to_member(Request& request) {
  const Member target = own_member(request, request.text("member"));
  Services& services = request.services();
  const auto session = services.sessions.open(target.session, request.caller());
  session->set_caller(request.caller());
  // The policy may have become stricter since it was started.
  checked_member_launch(request, agent_profile(target.agent, services.database, services.directories, request.caller()),
                        *session, services.teams.approval_of(session->record()));
  services.teams.send(session, request.text("text"));
  return {fmt::format("{} gets it {}.\n", target.role,
                      target.state == MemberState::working ? "when its turn ends" : "now, and is at work again")};
}

/// A result that the user looks at, or that answers a call from a turn that has ended, must still wake the parent.
std::vector<Member> await_results(Request& request, const std::vector<std::string>& named,
                                  std::chrono::seconds timeout) {
  const std::string parent = request.session()->id();
  if (!depth_in_team(request.services().teams.store(), *request.session())) return {};
  // The request's session may be only the agent's view of this one.
  const auto chat = request.services().sessions.open(parent, request.caller())->existing_part<Chat>();
  const auto running_turn = [&] { return chat && chat->turn_running() ? chat->transcript().prompt_seq() : 0; };
  const std::int64_t asking_turn = request.bound() ? running_turn() : 0;
  const auto listens = [&] { return asking_turn != 0 && running_turn() == asking_turn; };
  return request.services().teams.wait(parent, named, timeout, listens, request.stop());
}

Reply wait_for_members(Request& request) {
  std::vector<std::string> named;
  for (const std::string& name : request.list("members")) named.push_back(own_member(request, name).session);
  const std::chrono::seconds timeout(std::min(request.number("timeout", longest_member_wait), longest_member_wait));
  const auto members = await_results(request, named, timeout);
  Reply reply = members_reply(members);
  if (members.empty()) reply.text = "No member is at work, and you have had every result.\n";
  if (std::ranges::count(members, MemberState::working, &Member::state) > 0) {
    reply.text += "Wait again, or end your turn: each result wakes you.\n";
  }
  return reply;
}

Reply member_result(Request& request) {
  const std::string parent = request.session()->id();
  Teams& teams = request.services().teams;
  std::vector<std::string> named;
  if (request.has("member")) {
    named.push_back(own_member(request, request.text("member")).session);
  } else {
    for (const Member& one : teams.store().members_of(parent)) named.push_back(one.session);
  }
  Reply reply = members_reply(await_results(request, named, {}));
  if (named.empty()) reply.text = "You have no members.\n";
  return reply;
}

Reply cancel_member(Request& request) {
  const std::string session = own_member(request, request.text("member")).session;
  request.services().teams.cancel(session);
  return members_reply({own_member(request, session)});
}

}  // namespace

std::vector<std::string> unlisted_tools(Request& request, const Session& session) {
  const auto depth = depth_in_team(request.services().teams.store(), session);
  std::vector<std::string> names;
  if (depth && (*depth == 0 || *depth < TeamLimits(session.settings()).depth)) return names;
  for (const Operation& tool : member_tools()) names.emplace_back(tool.name);
  return names;
}

Operations member_tools() {
  const Param which{.name = "member", .help = "Role or id", .required = true};
  return {
      {.name = "member_start",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Start another agent on a task, in the background. Its result wakes you.",
       .params = {{.name = "role", .help = "A short name", .required = true},
                  {.name = "task", .help = "All it needs to know", .required = true},
                  {.name = "agent", .help = "Default: yours"},
                  {.name = "project", .help = "The only one it may write"},
                  {"proposal", "Apply this PROJECT/ID"},
                  {.name = "read_only", .type = ParamType::flag},
                  approve_param("At most yours")},
       .handler = start_member},
      {.name = "member_send",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Give a member its next prompt.",
       .params = {which, {.name = "text", .required = true}},
       .handler = send_to_member},
      {.name = "member_wait",
       .door = Door::tool,
       .summary = "Wait for the results of all these members, or of any.",
       .params = {{.name = "members", .type = ParamType::list},
                  {.name = "timeout", .help = "Seconds, at most 50", .type = ParamType::number}},
       .handler = wait_for_members},
      {.name = "member_result",
       .door = Door::tool,
       .summary = "State and result of a member, or of all.",
       .params = {{.name = "member"}},
       .handler = member_result},
      {.name = "member_cancel",
       .door = Door::tool,
       .effect = Effect::discards,
       .summary = "End a member. Its changes stay.",
       .params = {which},
       .handler = cancel_member},
  };
}

}  // namespace banyan
