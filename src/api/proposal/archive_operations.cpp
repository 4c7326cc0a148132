// Archive: a proposal's deltas go into its owner's specs, and its folder into the archive.
#include <fmt/format.h>

#include "api/proposal/proposal_steps.h"
#include "api/proposal/proposal_view.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/text.h"
#include "files/text_file.h"
#include "files/writer.h"
#include "governance/archive_journal.h"
#include "governance/openspec_files.h"
#include "session/sessions.h"
#include "turn/turn.h"
#include "turn/turn_lineage.h"

namespace banyan {
namespace {

BOOST_DEFINE_ENUM_CLASS(RequirementOperation, renamed, removed, modified, added);
BOOST_DEFINE_ENUM_CLASS(SpecAction, created, updated, deleted);

struct ArchivedRequirement {
  RequirementOperation operation{};
  std::string name;
};
BOOST_DESCRIBE_STRUCT(ArchivedRequirement, (), (operation, name));

struct ArchivedSpec {
  std::string path;
  SpecAction action{};
  std::vector<ArchivedRequirement> requirements;
  std::string before;
  std::string after;
};
BOOST_DESCRIBE_STRUCT(ArchivedSpec, (), (path, action, requirements, before, after));

struct ShownArchive {
  std::string proposal;
  std::string project;
  std::string id;
  bool archived = false;
  bool can_archive = false;
  std::string destination;
  std::vector<ArchivedSpec> specs;
  Strings obstacles;
  Strings warnings;
};
BOOST_DESCRIBE_STRUCT(ShownArchive, (),
                      (proposal, project, id, archived, can_archive, destination, specs, obstacles, warnings));

ArchivedSpec archived_spec(const SpecUpdate& spec) {
  using enum RequirementOperation;
  std::vector<ArchivedRequirement> requirements;
  requirements.reserve(spec.delta.renamed.size());
  for (const auto& [from, to] : spec.delta.renamed)
    requirements.push_back({renamed, fmt::format("{} -> {}", from, to)});
  for (const std::string& name : spec.delta.removed) requirements.push_back({removed, name});
  for (const Requirement& each : spec.delta.modified) requirements.push_back({modified, each.name});
  for (const Requirement& each : spec.delta.added) requirements.push_back({added, each.name});
  const SpecAction kept = spec.after.empty() ? SpecAction::deleted : SpecAction::updated;
  return {spec.path, spec.is_new ? SpecAction::created : kept, std::move(requirements), TextFile(spec.before).text(),
          TextFile(spec.after).text()};
}

ShownArchive shown_archive(const ArchivePlan& plan, bool done) {
  ShownArchive shown{.proposal = plan.owner.name + '/' + plan.id,
                     .project = plan.owner.name,
                     .id = plan.id,
                     .archived = done,
                     .can_archive = !done && plan.obstacles.empty(),
                     .destination = plan.destination,
                     .obstacles = plan.obstacles,
                     .warnings = plan.warnings};
  std::ranges::transform(plan.specs, std::back_inserter(shown.specs), archived_spec);
  return shown;
}

std::string archive_changes_text(const ShownArchive& archive) {
  std::string text = fmt::format("{} {} to {}:{}\n", archive.archived ? "Archived" : "Would archive", archive.proposal,
                                 archive.project, archive.destination);
  for (const ArchivedSpec& spec : archive.specs) {
    text += fmt::format("  {}:{} ({})\n", archive.project, spec.path, word_of(spec.action));
    for (const auto& [operation, name] : spec.requirements)
      text += fmt::format("    {:8}  {}\n", word_of(operation), name);
  }
  if (archive.specs.empty()) text += "  No spec changes.\n";
  for (const std::string& warning : archive.warnings) text += fmt::format("warning: {}\n", warning);
  return printable(text);
}

std::string archive_text(const ShownArchive& archive) {
  std::string text = archive_changes_text(archive);
  if (archive.archived) return text;
  for (const std::string& obstacle : archive.obstacles) text += printable(fmt::format("Blocked: {}.\n", obstacle));
  return text;
}

ArchivePlan plan_requested_archive(Request& request, const ScopedProposals& here, const Proposal& proposal) {
  ArchivePlan plan = plan_archive(here.boundary, proposal);
  const std::string busy = session_applying(request, here.all, proposal);
  if (!busy.empty() && busy != request.session()->id()) plan.obstacles.push_back(applying_obstacle(busy));
  return plan;
}

ShownArchive carry_out_archive(Request& request, ScopedProposals& here, const Proposal& proposal,
                               const ArchivePlan& plan) {
  const std::int64_t generation = here.all.generation(proposal.owner, proposal.id);
  const std::string content = here.all.content_id(proposal);
  request.services().archives.carry_out(plan, request.caller());
  here.all.note_archived(proposal, generation, content);
  // The lines that this writes into the specs come of the proposal.
  link_apply_session(request.services().sessions.host(), request.session()->id(), proposal.owner.project_id,
                     proposal.id, generation);
  return shown_archive(plan, true);
}

/// Does it in a turn of its own, so that `banyan undo` takes it back.
ShownArchive as_turn(Request& request, const std::string& title, bool with_checkpoint,
                     const std::function<ShownArchive()>& change) {
  const auto session = request.session();
  const auto work = session->begin_work();
  std::optional<Turn> turn;
  if (with_checkpoint) {
    begin_with_checkpoint(request, *session, [&] { turn.emplace(*session, TurnStart{TurnKind::tool, title}); });
    std::ranges::for_each(turn->notices(), request.notifier());
  }
  ShownArchive reply = change();
  if (turn) std::ranges::for_each(turn->finish().notices, request.notifier());
  return reply;
}

ShownArchive drop_proposal(Request& request, const NamedProposal& given) {
  ScopedProposals here(request);
  const Proposal proposal = here.all.named(given.proposal);
  const ArchivePlan plan = plan_drop(here.boundary, proposal);
  if (const std::string busy = session_applying(request, here.all, proposal); !busy.empty()) {
    throw Error(ErrorKind::refused, fmt::format("{} cannot be dropped: {}", proposal.label(), applying_obstacle(busy)),
                fmt::format("Run `banyan session stop {}` first.", busy));
  }
  return as_turn(request, "drop " + proposal.label(), true, [&] {
    ShownArchive dropped = carry_out_archive(request, here, proposal, plan);
    const Location mark = OpenSpecFiles(here.boundary, proposal.owner)
                              .locate(fmt::format("{}/{}", plan.destination, dropped_mark), Intent::write);
    request.services().writer.write(mark, "This proposal was given up. The specs do not have its deltas.\n",
                                    request.caller().umask);
    return dropped;
  });
}

std::string dropped_text(const ShownArchive& dropped) {
  return printable(fmt::format("Dropped {}. Its documents are in {}:{}, and the specs are unchanged.\n",
                               dropped.proposal, dropped.project, dropped.destination));
}

struct ArchiveArguments : NamedProposal {
  BANYAN_OPTION(bool, preview, "Only show what would change");
  BANYAN_OPTION(bool, force, "Despite unfinished tasks, or entries of a delta that have no effect");
  BANYAN_OPTION(bool, no_checkpoints, "Take no checkpoint, so that `banyan undo` cannot take it back");
};
BOOST_DESCRIBE_STRUCT(ArchiveArguments, (NamedProposal), (preview, force, no_checkpoints));

ShownArchive archive_command(Request& request, const ArchiveArguments& given) {
  ScopedProposals here(request);
  const Proposal shown = here.all.named(given.proposal);
  const ArchivePlan agreed = plan_requested_archive(request, here, shown);
  if (given.preview) return shown_archive(agreed, false);
  refuse_unless_forced(request, given.force, "archive", shown, agreed.obstacles);
  request.confirm(archive_changes_text(shown_archive(agreed, false)) + "Archive it?");

  return as_turn(request, "archive " + shown.label(), !given.no_checkpoints, [&] {
    // The question may have been open for long.
    const Proposal proposal = here.all.named(given.proposal);
    const ArchivePlan plan = plan_requested_archive(request, here, proposal);
    if (json_of(shown_archive(plan, false)) != json_of(shown_archive(agreed, false))) {
      throw Error(ErrorKind::refused, proposal.label() + " or one of its specs has changed since the preview",
                  "Nothing was changed. Archive it again.");
    }
    return carry_out_archive(request, here, proposal, plan);
  });
}

struct ArchiveToolArguments {
  BANYAN_REQUIRED(std::string, proposal, "PROJECT/ID");
  BANYAN_OPTION(bool, preview, "");
};
BOOST_DESCRIBE_STRUCT(ArchiveToolArguments, (), (proposal, preview));

ShownArchive archive_tool(Request& request, const ArchiveToolArguments& given) {
  ScopedProposals here(request);
  const Proposal proposal = here.all.named(given.proposal);
  const ArchivePlan plan = plan_requested_archive(request, here, proposal);
  if (given.preview) return shown_archive(plan, false);
  require_confirmed(proposal);
  refuse_unless_forced(request, false, "archive", proposal, plan.obstacles);
  return carry_out_archive(request, here, proposal, plan);
}

}  // namespace

void recover_archives(Request& request) {
  std::ranges::for_each(request.services().archives.recover(request.caller()), request.notifier());
}

Operations archive_operations() {
  return {
      {.name = "proposal.archive",
       .reach = Reach::direction,
       .effect = Effect::writes,
       .summary = "Merge a proposal's deltas into its project's specs, and move it into the archive",
       .handler = handler_of<archive_command, archive_text>},
      {.name = "proposal.drop",
       .reach = Reach::direction,
       .effect = Effect::writes,
       .summary = "Give a proposal up: archive it without its deltas, so that it counts as applied for nothing",
       .handler = handler_of<drop_proposal, dropped_text>},
      {.name = "archive_proposal",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "When the user asks: merge a finished proposal's deltas into its specs and archive it.",
       .handler = handler_of<archive_tool, archive_text>},
  };
}

}  // namespace banyan
