// Archive: a proposal's deltas go into its owner's specs, and its folder into the archive.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/proposal/proposal_steps.h"
#include "api/proposal/proposal_view.h"
#include "api/turn_guard.h"
#include "base/text.h"
#include "files/text_file.h"
#include "governance/archive_journal.h"
#include "session/direction_work.h"
#include "turn/turn.h"

namespace banyan {
namespace {

ArchiveJournal archive_journal(Request& request) {
  return {request.services().database, request.services().directories, request.caller()};
}

Reply archive_reply(const ArchivePlan& plan, bool done) {
  std::string text = fmt::format("{} {}/{} to {}:{}\n", done ? "Archived" : "Would archive", plan.owner.name, plan.id,
                                 plan.owner.name, plan.destination);
  json::array specs;
  for (const SpecUpdate& spec : plan.specs) {
    const char* kept = spec.after.empty() ? "deleted" : "updated";
    const char* action = spec.is_new ? "created" : kept;
    text += fmt::format("  {}:{} ({})\n", plan.owner.name, spec.path, action);
    json::array requirements;
    const auto list = [&](const char* operation, const std::string& name) {
      text += fmt::format("    {:8}  {}\n", operation, name);
      requirements.push_back(json::object{{"operation", operation}, {"name", name}});
    };
    for (const auto& [from, to] : spec.delta.renamed) list("renamed", fmt::format("{} -> {}", from, to));
    for (const std::string& name : spec.delta.removed) list("removed", name);
    for (const Requirement& each : spec.delta.modified) list("modified", each.name);
    for (const Requirement& each : spec.delta.added) list("added", each.name);
    specs.push_back(json::object{{"path", spec.path},
                                 {"action", action},
                                 {"requirements", std::move(requirements)},
                                 {"before", TextFile(spec.before).text()},
                                 {"after", TextFile(spec.after).text()}});
  }
  if (plan.specs.empty()) text += "  No spec changes.\n";
  for (const std::string& warning : plan.warnings) text += fmt::format("warning: {}\n", warning);
  return {printable(text), json::object{{"proposal", plan.owner.name + '/' + plan.id},
                                        {"project", plan.owner.name},
                                        {"id", plan.id},
                                        {"archived", done},
                                        {"can_archive", !done && plan.obstacles.empty()},
                                        {"destination", plan.destination},
                                        {"specs", std::move(specs)},
                                        {"obstacles", to_array(plan.obstacles)},
                                        {"warnings", to_array(plan.warnings)}}};
}

Reply archive_preview(const ArchivePlan& plan) {
  Reply reply = archive_reply(plan, false);
  for (const std::string& obstacle : plan.obstacles) reply.text += printable(fmt::format("Blocked: {}.\n", obstacle));
  return reply;
}

ArchivePlan plan_requested_archive(Request& request, const ScopedProposals& here, const Proposal& proposal) {
  ArchivePlan plan = plan_archive(here.boundary, proposal);
  const std::string busy = session_applying(request, here.all, proposal);
  if (!busy.empty() && busy != request.session()->id()) plan.obstacles.push_back(applying_obstacle(busy));
  return plan;
}

Reply carry_out_archive(Request& request, ScopedProposals& here, const Proposal& proposal, const ArchivePlan& plan) {
  const std::int64_t generation = here.all.generation(proposal.owner, proposal.id);
  const std::string content = here.all.content_id(proposal);
  archive_journal(request).carry_out(plan);
  here.all.note_archived(proposal, generation, content);
  return archive_reply(plan, true);
}

Reply archive_command(Request& request) {
  ScopedProposals here(request);
  const Proposal shown = here.all.named(request.text("proposal"));
  const ArchivePlan agreed = plan_requested_archive(request, here, shown);
  if (request.flag("preview")) return archive_preview(agreed);
  refuse_unless_forced(request, shown.label() + " cannot be archived", agreed.obstacles);
  request.confirm(archive_reply(agreed, false).text + "Archive it?");

  // A turn of its own, so that `banyan undo` takes it back.
  const auto session = request.session();
  const DirectionWork work = begin_work(*session);
  std::optional<Turn> turn;
  if (!request.flag("no_checkpoints")) {
    const TurnStart start{turn_kind::tool, "archive " + shown.label()};
    begin_with_checkpoint(request, *session, [&] { turn.emplace(*session, start); });
    std::ranges::for_each(turn->notices(), request.notifier());
  }
  // The question may have been open for long.
  const Proposal proposal = here.all.named(request.text("proposal"));
  const ArchivePlan plan = plan_requested_archive(request, here, proposal);
  if (archive_reply(plan, false).data != archive_reply(agreed, false).data) {
    throw Error(ErrorKind::refused, proposal.label() + " or one of its specs has changed since the preview",
                "Nothing was changed. Archive it again.");
  }
  Reply reply = carry_out_archive(request, here, proposal, plan);
  if (turn) std::ranges::for_each(turn->finish().notices, request.notifier());
  return reply;
}

Reply archive_tool(Request& request) {
  ScopedProposals here(request);
  const Proposal proposal = here.all.named(request.text("proposal"));
  const ArchivePlan plan = plan_requested_archive(request, here, proposal);
  if (request.flag("preview")) return archive_preview(plan);
  require_confirmed(proposal);
  refuse_unless_forced(request, proposal.label() + " cannot be archived", plan.obstacles);
  return carry_out_archive(request, here, proposal, plan);
}

}  // namespace

void recover_archives(Request& request) {
  std::ranges::for_each(archive_journal(request).recover(), request.notifier());
}

Operations archive_operations() {
  return {
      {.name = "proposal.archive",
       .effect = Effect::writes,
       .summary = "Merge a proposal's deltas into its project's specs, and move it into the archive",
       .params = {positional("proposal", "PROJECT/ID"),
                  {"preview", "Only show what would change", ParamType::flag},
                  {"force", "Despite unfinished tasks, or entries of a delta that have no effect", ParamType::flag},
                  {"no_checkpoints", "Take no checkpoint, so that `banyan undo` cannot take it back", ParamType::flag}},
       .handler = archive_command},
      {.name = "archive_proposal",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "When the user asks: merge a finished proposal's deltas into its specs and archive it.",
       .params = {{.name = "proposal", .help = "PROJECT/ID", .required = true}, {"preview", "", ParamType::flag}},
       .handler = archive_tool},
  };
}

}  // namespace banyan
