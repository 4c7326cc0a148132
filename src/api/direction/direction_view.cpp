#include "api/direction/direction_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/request.h"
#include "base/error.h"
#include "base/text.h"
#include "direction/directions.h"
#include "direction/note_files.h"
#include "repository/repositories.h"
#include "session/session.h"
#include "turn/change_summary.h"

namespace banyan {
namespace {

constexpr const char* sharing_warning = "has no git, so all directions share it: edits there can collide";

std::string changes_text(const Strings& files) {
  return files.empty() ? "clean" : fmt::format("{} uncommitted", files.size());
}

std::string verdict_of(const ProjectStanding& project) {
  Strings parts;
  if (project.warning) parts.push_back(*project.warning);
  if (project.merged.value_or(false)) parts.emplace_back("merged");
  for (const auto& [other, paths] : project.conflicts.value_or(std::vector<ProjectConflict>())) {
    parts.push_back(fmt::format("conflicts with {} in {}", other == mainline_name ? "the mainline" : other,
                                printable(name_some(paths, 3))));
  }
  return join(parts, "; ");
}

std::string branch_or_kind(const ProjectStanding& project) {
  return project.branch.value_or(std::string(name_of(project.kind.value_or(PlacementKind::copied))));
}

Strings card_row(const ProjectStanding& project) {
  Strings row{"  " + project.name, branch_or_kind(project)};
  if (project.problem) row.push_back(*project.problem);
  if (project.uncommitted) {
    row.insert(row.end(), {changes_text(*project.uncommitted),
                           fmt::format("{} ahead, {} behind", project.ahead.value_or(0), project.behind.value_or(0)),
                           verdict_of(project)});
  }
  return row;
}

void add_standing(const WorktreeStanding& standing, ProjectStanding& project) {
  const Worktree& tree = standing.tree;
  project.worktree = tree.path;
  project.branch = tree.branch;
  project.own_branch = tree.own_branch;
  project.base_branch = tree.base_branch;
  project.base_commit = tree.base_commit;
  project.problem = unless_empty(standing.problem);
  if (project.problem) return;
  std::ranges::copy(standing.work.left_out, std::back_inserter(project.uncommitted.emplace(standing.work.files)));
  project.ahead = standing.ahead;
  project.behind = standing.behind;
  project.merged = standing.merged && standing.has_work();
  auto& conflicts = project.conflicts.emplace();
  if (standing.conflicts) conflicts.push_back({std::string(mainline_name), standing.conflicted_paths});
  for (const auto& [other, paths] : standing.conflicts_with) conflicts.push_back({other, paths});
  project.warning = unless_empty(standing.departure);
}

const WorktreeStanding* standing_at(const DirectionCard& card, const fs::path& path) {
  const WorktreeStanding* innermost = nullptr;
  for (const WorktreeStanding& standing : card.standings) {
    if (is_within(path, standing.tree.path)) innermost = &standing;
  }
  return innermost;
}

ShownCard show_card(const Workspace& workspace, const DirectionCard& card) {
  const Direction& direction = card.direction;
  ShownCard shown{.id = direction.id,
                  .name = direction.name,
                  .goal = direction.goal,
                  .state = direction.state,
                  .progress = direction.progress,
                  .running = card.running,
                  .port = direction.port,
                  .directory = direction.directory,
                  .created_at = {direction.created_at}};
  shown.activity = card.activity;
  for (const StoredPull& pull : card.pulls) {
    CardPulls& pulls = shown.pull_requests ? *shown.pull_requests
                                           : shown.pull_requests.emplace(CardPulls{.seen_at = IsoTime{pull.seen_at}});
    pulls.state = std::min(pulls.state, pull.standing);
    pulls.seen_at.time = std::min(pulls.seen_at.time, pull.seen_at);
    pulls.each.push_back({pull.name, pull.url, pull.number, pull.standing});
  }
  shown.merged = std::ranges::any_of(card.standings, &WorktreeStanding::has_work) &&
                 std::ranges::all_of(card.standings, [](const auto& s) { return s.problem.empty() && s.merged; });
  for (const SavedRoot* root : workspace.roots()) {
    const Placement* place = direction.placement_of(root->id);
    if (place == nullptr && workspace.project_with_id(root->id) == nullptr) continue;
    ProjectStanding project{root->name, PlacementKind::read_only, root->path};
    if (place != nullptr) {
      project.kind = place->is_shared() ? PlacementKind::shared : PlacementKind::copied;
      project.path = place->path;
    }
    if (const WorktreeStanding* standing = standing_at(card, project.path)) add_standing(*standing, project);
    if (place != nullptr && place->is_shared()) project.warning = sharing_warning;
    shown.projects.push_back(std::move(project));
  }
  return shown;
}

ProjectStanding mainline_standing(Request& request, const Workspace& workspace, const Project& project) {
  ProjectStanding standing{.name = project.name, .path = project.path};
  try {
    const auto session = mainline_session(request, workspace);
    const ScopedRepository repository = repository_holding(session.scope(), project.path);
    if (repository.is_plain()) return standing;
    const RepositoryStatus status = status_of(session, repository, request.stop());
    Strings uncommitted;
    for (const StatusEntry& entry : status.entries) {
      const FileContent noted = read_noted_file(repository.work_tree, entry.path);
      if (!noted || renoted(noted, "")) uncommitted.push_back(entry.path);
    }
    standing.branch = status.branch;
    standing.uncommitted = std::move(uncommitted);
  } catch (const Error& cause) {
    if (cause.kind() == ErrorKind::cancelled) throw;
    standing.problem = directory_stands(project.path) ? cause.what() : "missing at " + project.path.string();
  }
  return standing;
}

void compare_cards(Request& request, DirectionCard& first, DirectionCard& second) {
  for (WorktreeStanding& ours : first.standings) {
    for (WorktreeStanding& theirs : second.standings) {
      try {
        const auto paths =
            first.gits ? request.services().standings.conflicts_between(*first.gits, ours, theirs) : std::nullopt;
        if (paths) ours.conflicts_with[second.direction.name] = theirs.conflicts_with[first.direction.name] = *paths;
      } catch (const Error& cause) {
        request.notice(fmt::format("warning: {} and {} could not be compared in {}: {}", first.direction.name,
                                   second.direction.name, ours.tree.name, cause.what()));
      }
    }
  }
}

}  // namespace

ShownMainline shown_mainline(Request& request, const Workspace& workspace) {
  ShownMainline mainline{std::string(mainline_name)};
  for (const Project& project : workspace.projects)
    mainline.projects.push_back(mainline_standing(request, workspace, project));
  return mainline;
}

std::string mainline_text(const ShownMainline& mainline) {
  std::vector<Strings> rows;
  for (const ProjectStanding& project : mainline.projects) {
    Strings& row = rows.emplace_back(Strings{"  " + project.name});
    if (project.branch && project.uncommitted) {
      row.insert(row.end(),
                 {project.branch->empty() ? "detached" : *project.branch, changes_text(*project.uncommitted)});
    } else {
      row.push_back(project.problem.value_or("no git"));
    }
  }
  return fmt::format("{}\n{}", mainline.name, table(rows));
}

std::vector<ShownCard> shown_cards(Request& request, const Workspace& workspace) {
  std::vector<DirectionCard> cards;
  for (const Direction& direction : Directions(request.services().database).of_workspace(workspace.id)) {
    DirectionCard card = card_of(request, workspace, direction);
    for (DirectionCard& earlier : cards) compare_cards(request, earlier, card);
    cards.push_back(std::move(card));
  }
  std::vector<ShownCard> shown;
  shown.reserve(cards.size());
  for (const DirectionCard& card : cards) shown.push_back(show_card(workspace, card));
  return shown;
}

ShownCard shown_card(Request& request, const Workspace& workspace, const std::string& name) {
  const Directions directions(request.services().database);
  DirectionCard card = card_of(request, workspace, directions.named(workspace, name));
  for (const Direction& direction : directions.of_workspace(workspace.id)) {
    if (direction.id == card.direction.id) continue;
    DirectionCard other = card_of(request, workspace, direction);
    compare_cards(request, card, other);
  }
  return show_card(workspace, card);
}

std::string card_text(const ShownCard& card, bool with_paths) {
  std::string text = fmt::format("{}  {}", card.name, name_of(card.state));
  if (!card.progress.empty()) text += ": " + printable(card.progress);
  if (!card.activity.empty()) text += ", being " + card.activity;
  if (card.merged) text += ", merged";
  if (!card.running.empty()) text += ", running " + join(card.running, " ");
  text += fmt::format("  ports {}-{}\n", card.port, card.port + ports_per_direction - 1);
  if (!card.goal.empty()) text += fmt::format("  goal: {}\n", printable(card.goal));
  if (const auto& pulls = card.pull_requests) {
    text += fmt::format("  {}: {}, as of {}\n", counted(pulls->each.size(), "pull request"), name_of(pulls->state),
                        time_ago(pulls->seen_at.time));
  }
  if (card.state != DirectionState::ready) return text;
  std::vector<Strings> rows;
  std::vector<Strings> paths;
  std::string warnings;
  for (const ProjectStanding& project : card.projects) {
    rows.push_back(card_row(project));
    paths.push_back({"  " + project.name, project.path});
    if (project.kind && *project.kind == PlacementKind::shared)
      warnings += fmt::format("  warning: {} {}\n", project.name, sharing_warning);
  }
  return text + table(rows) + warnings + (with_paths ? "Paths\n" + table(paths) : "");
}

ShownCard opened_card(const Workspace& workspace, const Direction& direction) {
  DirectionCard card{direction};
  ShownCard shown = show_card(workspace, card);
  for (const Worktree& tree : direction.worktrees) card.standings.push_back({tree});
  for (ProjectStanding& project : shown.projects) {
    if (const WorktreeStanding* standing = standing_at(card, project.path)) project.branch = standing->tree.branch;
  }
  return shown;
}

std::string opened_card_text(const ShownCard& card) {
  std::vector<Strings> rows;
  rows.reserve(card.projects.size());
  for (const ProjectStanding& project : card.projects)
    rows.push_back({"  " + project.name, branch_or_kind(project), project.path});
  return fmt::format("{} is ready, with the ports {}-{}.\n{}", card.name, card.port,
                     card.port + ports_per_direction - 1, table(rows));
}

}  // namespace banyan
