#include "api/direction/merge_service.h"

#include <fmt/format.h>

#include "api/direction/merge_sessions.h"
#include "api/session/chat_choices.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "checks/check_command.h"
#include "commands/commands.h"
#include "direction/direction_lock.h"
#include "direction/merge/merge.h"
#include "direction/merge/merge_journal.h"
#include "repository/commit.h"
#include "repository/sibling_links.h"
#include "sandbox/advice.h"
#include "session/in_direction.h"
#include "session/sessions.h"
#include "team/ledger_text.h"

namespace banyan {
namespace {

constexpr std::int64_t default_merge_seconds = 900;
constexpr std::int64_t longest_merge_seconds = 86'400;

std::chrono::seconds merge_time_limit(const SessionScope& session, const std::string& key) {
  return std::chrono::seconds(session.settings().positive(key, default_merge_seconds, longest_merge_seconds));
}

void await_mediator(const MergeProgress& progress, const SessionScope& session, const Chat& chat,
                    std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  const std::string reading = fmt::format("`banyan session attach {}` shows what it did.", session.id());
  for (std::int64_t seen = chat.transcript().last_seq(); chat.turn_running(); seen = chat.transcript().last_seq()) {
    if (progress.stop().stop_requested()) throw Error(ErrorKind::cancelled, "the mediation was cancelled");
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(ErrorKind::failed, fmt::format("the mediator had not finished after {} s", limit.count()),
                  reading + " The setting merge.mediator_timeout gives it longer.");
    }
    chat.transcript().wait_after(seen, std::chrono::milliseconds(250), progress.stop());
  }
  const Event end = chat.transcript().last_event();
  if (end.outcome == EventOutcome::completed) return;
  throw Error(ErrorKind::failed, "the mediator failed: " + end.text, reading);
}

std::string verify_command_in(const SessionScope& session, const fs::path& directory) {
  return std::string(trim(project_settings(session.boundary(), directory).text("commands.verify").value_or("")));
}

/// That of the merged files. The mainline's stands in, so that work cannot pass by dropping its own check.
std::string verify_command(const DirectionTarget& target, const Root& project, MergeProgress& progress) {
  const std::string merged = verify_command_in(target.inside, project.path);
  const std::string mainline = verify_command_in(target.mainline, project.mainline_path);
  if (!merged.empty() && !mainline.empty() && merged != mainline) {
    progress.notice(
        fmt::format("warning: the direction changes the verify command of {}, which was: {}", project.name, mainline));
  }
  return merged.empty() ? mainline : merged;
}

void run_verify_command(MergeProgress& progress, Session& session, const Root& project, const std::string& text) {
  progress.step("verifying", fmt::format("Verifying {}: {}", project.name, text));
  const std::chrono::seconds limit = merge_time_limit(session, "merge.verify_timeout");
  const auto report = session.part<Commands>()->start({text, project.path, limit})->finish(progress.stop());
  if (report.succeeded()) return;
  if (!trim(report.output).empty()) progress.notice(printable(trim(report.output)));
  for (const auto& advice : suggest_grants(report.output, project.path, session.sandbox_policy())) {
    progress.notice(advice);
  }
  const std::string subject = "the verify command of " + project.name;
  const std::string hint =
      fmt::format("To work on that result, run `banyan direction sync {}`. --no-verify merges without the check.",
                  session.record().direction_name);
  if (report.ending != Ending::exited) {
    throw CommandCutOff(
        ErrorKind::failed,
        fmt::format("{} had not ended after {} s (merge.verify_timeout) on the merged result", subject, limit.count()),
        hint);
  }
  throw Error(ErrorKind::failed,
              fmt::format("{} failed with exit status {} on the merged result", subject, report.status), hint);
}

/// One turn of a stored chat in the direction, whose id is returned. Throws unless the turn completes in time.
std::string run_mediator(Sessions& sessions, const DirectionTarget& target, const MergeOrder& order,
                         const AgentProfile& agent, const std::string& brief, MergeProgress& progress) {
  const auto session = confined_session(sessions, target, SessionKind::mediator);
  const std::chrono::seconds limit = merge_time_limit(*session, "merge.mediator_timeout");
  sessions.save(session);
  const ScopeExit stop([&] { session->stop(); });
  progress.step("mediating",
                fmt::format("{0} is resolving the conflicts in session {1}. Follow it with `banyan session attach "
                            "{1}`.",
                            agent.name, session->id()),
                session->id());
  const auto chat = session->part<Chat>();
  chat->use_agent(agent.name);
  // Nobody is there to ask. Without a sandbox to bound its commands, it may only edit.
  const PermissionPolicy policy =
      permission_policy(session->record().sandboxed ? Approval::all : Approval::edits, false);
  order.begin_turn(*session, [&] { chat->begin_turn(brief, policy); });
  await_mediator(progress, *session, *chat, limit);
  return session->id();
}

/// Empty if no project has a verify command. Else it runs each in the direction, adds the project to `verified`, and
/// throws at the first that fails.
std::function<void()> verify_commands(Sessions& sessions, const DirectionTarget& target, MergeProgress& progress,
                                      std::vector<std::string>& verified) {
  std::vector<std::pair<Root, std::string>> commands;
  for (const Root& root : target.inside.scope().roots) {
    if (root.kind != RootKind::project || root.mainline_path.empty()) continue;
    if (auto command = verify_command(target, root, progress); !command.empty()) commands.emplace_back(root, command);
  }
  if (commands.empty()) return {};
  return [&, commands] {
    const auto session = confined_session(sessions, target, SessionKind::tool);
    const ScopeExit stop([&] { session->stop(); });
    SiblingBuilds builds(*session, std::bind_front(&MergeProgress::notice, &progress), progress.stop());
    const Siblings siblings(session->boundary());
    for (const std::string& name : siblings.graph().roots_in_order()) {
      const auto found = std::ranges::find(commands, name, [](const auto& each) { return each.first.name; });
      if (found == commands.end()) continue;
      builds.prepare(name);
      for (const PackageUse& use : siblings.uses_by(name)) progress.notice(siblings.sentence(use));
      run_verify_command(progress, *session, found->first, found->second);
      verified.push_back(name);
    }
  };
}

/// Its edits could not be told from the mediator's, and would be left out of the merge or taken back with it.
void require_nobody_working(const Sessions& sessions, const Direction& direction) {
  const auto running = sessions.at_work(direction.id, Sessions::Counting::editing);
  if (running.empty()) return;
  throw Error(ErrorKind::refused, fmt::format("session {} is running in {}", running.front(), direction.name),
              fmt::format("Let it finish, or end it with `banyan session stop {}`.", running.front()));
}

}  // namespace

MergeHost ready_merge_host(const DirectionTarget& target, std::function<void(const std::string&)> notice,
                           MergeSources sources) {
  require_ready(target.direction);
  MergeJournal(target.inside.host().database).require_settled(target.direction);
  target.inside.require_fresh();
  target.mainline.require_fresh();
  MergeHost host = merge_host(target, target.inside.record().sandboxed, std::move(notice));
  host.sources = std::move(sources);
  return host;
}

HookOptions hook_options(const SessionScope& session, std::stop_token stop,
                         std::function<void(const std::string&)> notice) {
  HookOptions options = hook_surroundings(session);
  options.timeout = merge_time_limit(session, "merge.verify_timeout");
  options.stop = std::move(stop);
  options.notice = std::move(notice);
  return options;
}

MergeReport preview_merge(const DirectionTarget& target, MergeKind kind, std::function<void(const std::string&)> notice,
                          MergeSources sources) {
  const MergeHost host = ready_merge_host(target, std::move(notice), std::move(sources));
  return merge_report(plan_merge(host, kind), host, true);
}

MergeReport carry_out_merge(Sessions& sessions, const DirectionTarget& target, const DirectionLock& lock,
                            const MergeOrder& order, MergeProgress& progress) {
  const Direction& direction = target.direction;
  const MergeHost host = ready_merge_host(target, std::bind_front(&MergeProgress::notice, &progress), order.sources);
  lock.keep_work_out([&] { require_nobody_working(sessions, direction); });
  AgentProfile agent;
  std::string mediator;
  Strings verified;
  const MergeRequest steps{
      .kind = order.kind,
      .commits = order.commits,
      .hooks = hook_options(target.inside, progress.stop(), host.notice),
      .require_mediator = [&] { agent = order.choose_mediator(); },
      .ledgers = [&] { return ledgers_brief(LedgerStore(host.database, direction.workspace_id, direction.id).read()); },
      .mediate =
          [&](const std::string& brief) { mediator = run_mediator(sessions, target, order, agent, brief, progress); },
      .verify_commands =
          [&] { return order.verifies ? verify_commands(sessions, target, progress, verified) : nullptr; },
      .progress = [&](std::string_view step, const std::string& text) { progress.step(step, text); },
      .stop = progress.stop()};
  MergeReport report = merge_report(merge_direction(host, steps), host, false);
  report.verified = std::move(verified);
  report.mediator_session = unless_empty(mediator);
  return report;
}

}  // namespace banyan
