// `direction merge` and `direction sync`.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/direction/merge_service.h"
#include "api/direction/merge_sessions.h"
#include "api/direction/sync_service.h"
#include "api/session/chat_choices.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/merge/merge_ending.h"
#include "direction/merge/merge_notices.h"
#include "session/sessions.h"

namespace banyan {
namespace {

struct DryRunArgument {
  BANYAN_OPTION(bool, dry_run, "Show the outcome, and change nothing");
};
BOOST_DESCRIBE_STRUCT(DryRunArgument, (), (dry_run));

struct MediatorArguments {
  BANYAN_OPTION(bool, no_mediator, "Stop at a conflict");
  BANYAN_OPTION(std::string, agent, "The agent that resolves conflicts");
};
BOOST_DESCRIBE_STRUCT(MediatorArguments, (), (no_mediator, agent));

/// The agent that a chat would get.
AgentProfile choose_mediator(Request& request, const DirectionTarget& target, const MediatorArguments& given) {
  if (given.no_mediator) throw Error(ErrorKind::refused, "--no-mediator was given");
  const auto agent = choose_agent(request, target.inside);
  if (agent && !agent->command.empty()) return *agent;
  throw Error(ErrorKind::not_found, agent ? agent->name + " is not installed" : "no agent is installed to mediate",
              "`banyan agent install NAME` gets one.");
}

struct SyncArguments : NamedDirection, DryRunArgument, MediatorArguments {
  BANYAN_OPTION(std::string, message, "The message of the commits that Banyan makes", .letter = 'm');
  BANYAN_OPTION(bool, no_verify, "Skip the hooks that can refuse a commit");
  BANYAN_OPTION(std::string, from, "Take this in place of the mainline, such as origin/main, which is fetched");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(SyncArguments, (NamedDirection, DryRunArgument, MediatorArguments),
                      (message, no_verify, from, sandbox));

MergeReport merge_or_sync(Request& request, const SyncArguments& given, MergeOrder order) {
  Services& services = request.services();
  const DirectionTarget target = named_target(request, given.name);
  const DirectionLock lock(request.services().direction_locks, target.direction,
                           order.kind == MergeKind::merge ? "merged" : "synced");
  order.sources = sources_named(target, given.from, request.notifier(), request.stop());
  if (given.dry_run && order.kind == MergeKind::sync)
    return preview_sync(target, order.sources, request.notifier(), request.stop());
  if (given.dry_run) return preview_merge(target, order.kind, request.notifier(), order.sources);
  order.choose_mediator = [&] { return choose_mediator(request, target, given); };
  order.begin_turn = std::bind_front(begin_with_checkpoint, std::ref(request));
  const auto show_step = [&](const MergeStepEvent& step) { request.client().event(json_of(step)); };
  MergeProgress progress(services.merges, {request.notifier(), show_step, request.stop()}, target.direction.id,
                         order.kind);
  const auto carry_out = order.kind == MergeKind::merge ? carry_out_merge : carry_out_sync;
  return progress.record([&] { return carry_out(services.sessions, target, lock, order, progress); });
}

MergeReport sync_command(Request& request, const SyncArguments& given) {
  return merge_or_sync(request, given, {MergeKind::sync, CommitChoice{false, given.message, given.no_verify}});
}

BOOST_DEFINE_ENUM_CLASS(AbandonOutcome, abandoned);

struct AbandonedMerge {
  std::string direction;
  AbandonOutcome outcome{};
  std::string state;  // in which it left the repositories
};
BOOST_DESCRIBE_STRUCT(AbandonedMerge, (), (direction, outcome));

AbandonedMerge abandon_merge(Request& request, const DirectionTarget& target) {
  const DirectionLock lock(request.services().direction_locks, target.direction, "merged");
  const Direction& direction = target.direction;
  const auto entry = MergeJournal(request.services().database).entry_of(direction);
  if (!entry) throw Error(ErrorKind::not_found, direction.name + " has no unfinished merge");
  std::string state;
  for (const MergeStep& step : entry->steps) {
    state += fmt::format("{}: the direction's files were the tree {}", step.worktree.name, step.work_tree);
    if (step.moves_mainline()) {
      state +=
          fmt::format(", and {} was to move from {} to {}", step.target_branch, step.mainline_from, step.mainline_to);
    }
    state += '\n';
  }
  if (!entry->before.empty()) state += fmt::format("The checkpoint {} has the direction as it was.\n", entry->before);
  request.confirm(state + "Leave these repositories as they are now, merged or not?");
  abandon_entry(merge_host(target, entry->sandboxed, request.notifier()), *entry);
  MergeNotices(request.services().database).forget_failure(direction.id);
  return {direction.name, AbandonOutcome::abandoned, state};
}

struct MergeArguments : NamedDirection, DryRunArgument {
  BANYAN_OPTION(bool, squash, "Make one commit in each repository");
  BANYAN_OPTION(std::string, message, "The message of the commits that Banyan makes", .letter = 'm');
  MediatorArguments mediator;
  BANYAN_OPTION(bool, no_verify, "Skip the projects' verify commands, and the hooks that can refuse a commit");
  BANYAN_OPTION(bool, abandon, "Give up on an interrupted merge that cannot be recovered");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(MergeArguments, (NamedDirection, DryRunArgument),
                      (squash, message, mediator, no_verify, abandon, sandbox));

std::variant<MergeReport, AbandonedMerge> merge_command(Request& request, const MergeArguments& given) {
  if (given.abandon) return abandon_merge(request, named_target(request, given.name));
  const SyncArguments shared{NamedDirection{given.name}, DryRunArgument{given.dry_run}, given.mediator};
  return merge_or_sync(
      request, shared,
      {MergeKind::merge, CommitChoice{given.squash, given.message, given.no_verify}, !given.no_verify});
}

std::string merge_command_text(const std::variant<MergeReport, AbandonedMerge>& reply) {
  const auto* abandoned = std::get_if<AbandonedMerge>(&reply);
  return abandoned != nullptr ? abandoned->state + "The merge is abandoned.\n"
                              : merge_text(std::get<MergeReport>(reply));
}

MergeReport show_merge_preview(Request& request, const NamedDirection& given) {
  return preview_merge(named_target(request, given.name), MergeKind::merge, request.notifier());
}

Direction direction_to_merge(Request& request, const NamedDirection& given) {
  return Directions(request.services().database).named(request.workspace(), given.name);
}

struct LatestMerge {
  std::optional<MergeRun> latest;
  bool interrupted = false;
};
BOOST_DESCRIBE_STRUCT(LatestMerge, (), (latest, interrupted));

LatestMerge show_merge_progress(Request& request, const NamedDirection& given) {
  const Direction direction = direction_to_merge(request, given);
  const bool unfinished = MergeJournal(request.services().database).entry_of(direction).has_value();
  return {request.services().merges.latest(direction.id),
          unfinished && request.services().direction_locks.activity_of(direction).empty()};
}

TextOnly cancel_merge(Request& request, const NamedDirection& given) {
  request.services().merges.cancel(direction_to_merge(request, given).id);
  return {};
}

}  // namespace

Operations merge_operations() {
  return {
      {.name = "direction.merge",
       .effect = Effect::executes,
       .summary = "Merge a direction into the mainline, in all repositories or in none",
       .handler = handler_of<merge_command, merge_command_text>},
      {.name = "direction.sync",
       .effect = Effect::executes,
       .summary = "Bring the mainline, and what others pushed, into a direction",
       .handler = handler_of<sync_command, merge_text>},
      // A page asks again and again, so it takes no lock that would refuse a real merge.
      {.name = "merge.preview",
       .door = Door::internal,
       .summary = "What merging a direction would do",
       .handler = handler_of<show_merge_preview, merge_text>},
      {.name = "merge.progress",
       .door = Door::internal,
       .summary = "The steps and the outcome of a direction's latest merge or sync, whoever began it",
       .handler = handler_of<show_merge_progress>},
      {.name = "merge.cancel",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Stop a direction's merge or sync and take it back, unless it is already moving the mainlines",
       .handler = handler_of<cancel_merge>},
  };
}

}  // namespace banyan
