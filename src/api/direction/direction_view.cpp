#include "api/direction/direction_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/request.h"
#include "base/error.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/note_files.h"
#include "repository/repositories.h"
#include "session/session.h"
#include "turn/change_summary.h"

namespace banyan {
namespace {

using CardRow = std::vector<std::string>;

constexpr const char* sharing_warning = "has no git, so all directions share it: edits there can collide";

std::string conflict_places(const std::vector<std::string>& paths) { return printable(name_some(paths, 3)); }

std::string changes_text(std::size_t count) { return count == 0 ? "clean" : fmt::format("{} uncommitted", count); }

std::string verdict_of(const WorktreeStanding& standing) {
  std::vector<std::string> parts;
  if (!standing.departure.empty()) parts.push_back(standing.departure);
  if (standing.merged && standing.has_work()) parts.emplace_back("merged");
  if (standing.conflicts)
    parts.push_back("conflicts with the mainline in " + conflict_places(standing.conflicted_paths));
  for (const auto& [other, paths] : standing.conflicts_with) {
    parts.push_back(fmt::format("conflicts with {} in {}", other, conflict_places(paths)));
  }
  return join(parts, "; ");
}

void add_standing(const WorktreeStanding& standing, CardRow& row, json::object& project) {
  const Worktree& tree = standing.tree;
  project["worktree"] = tree.path.string();
  project["branch"] = tree.branch;
  project["own_branch"] = tree.own_branch;
  project["base_branch"] = tree.base_branch;
  project["base_commit"] = tree.base_commit;
  row.push_back(tree.branch);
  if (!standing.problem.empty()) {
    project["problem"] = standing.problem;
    return row.push_back(standing.problem);
  }
  std::vector<std::string> uncommitted = standing.work.files;
  uncommitted.insert(uncommitted.end(), standing.work.left_out.begin(), standing.work.left_out.end());
  json::array conflicts;
  if (standing.conflicts)
    conflicts.push_back({{"with", mainline_name}, {"files", to_array(standing.conflicted_paths)}});
  for (const auto& [other, paths] : standing.conflicts_with) {
    conflicts.push_back({{"with", other}, {"files", to_array(paths)}});
  }
  project["uncommitted"] = to_array(uncommitted);
  project["ahead"] = standing.ahead;
  project["behind"] = standing.behind;
  project["merged"] = standing.merged && standing.has_work();
  project["conflicts"] = std::move(conflicts);
  if (!standing.departure.empty()) project["warning"] = standing.departure;
  row.insert(row.end(), {changes_text(standing.uncommitted()),
                         fmt::format("{} ahead, {} behind", standing.ahead, standing.behind), verdict_of(standing)});
}

const WorktreeStanding* standing_at(const DirectionCard& card, const fs::path& path) {
  const WorktreeStanding* innermost = nullptr;
  for (const WorktreeStanding& standing : card.standings) {
    if (is_within(path, standing.tree.path)) innermost = &standing;
  }
  return innermost;
}

Reply card_reply(const Workspace& workspace, const DirectionCard& card, bool with_paths) {
  const Direction& direction = card.direction;
  std::vector<CardRow> rows;
  std::vector<CardRow> paths;
  std::string warnings;
  json::array projects;
  for (const SavedRoot* root : workspace.roots()) {
    const Placement* place = direction.placement_of(root->id);
    if (place == nullptr && workspace.project_with_id(root->id) == nullptr) continue;
    const char* kind = place == nullptr ? "read-only" : place->is_shared() ? "shared" : "copied";
    const std::string path = place != nullptr ? place->path : root->path;
    json::object project{{"name", root->name}, {"kind", kind}, {"path", path}};
    CardRow& row = rows.emplace_back(CardRow{"  " + root->name});
    paths.push_back({row.front(), path});
    if (const WorktreeStanding* standing = standing_at(card, path)) {
      add_standing(*standing, row, project);
    } else {
      row.emplace_back(kind);
    }
    if (place != nullptr && place->is_shared()) {
      project["warning"] = sharing_warning;
      warnings += fmt::format("  warning: {} {}\n", root->name, sharing_warning);
    }
    projects.push_back(std::move(project));
  }
  const bool ready = direction.state == DirectionState::ready;
  const std::string activity = ready ? DirectionLock::activity_of(direction) : "";
  const bool merged = std::ranges::any_of(card.standings, &WorktreeStanding::has_work) &&
                      std::ranges::all_of(card.standings, [](const auto& s) { return s.problem.empty() && s.merged; });
  std::string text = fmt::format("{}  {}", direction.name, name_of(direction.state));
  if (!direction.progress.empty()) text += ": " + printable(direction.progress);
  if (!activity.empty()) text += ", being " + activity;
  if (merged) text += ", merged";
  if (!card.running.empty()) text += ", running " + join(card.running, " ");
  text += fmt::format("  ports {}-{}\n", direction.port, direction.port + ports_per_direction - 1);
  if (!direction.goal.empty()) text += fmt::format("  goal: {}\n", printable(direction.goal));
  if (ready) text += table(rows) + warnings + (with_paths ? "Paths\n" + table(paths) : "");
  return {text, json::object{{"id", direction.id},
                             {"name", direction.name},
                             {"goal", direction.goal},
                             {"state", name_of(direction.state)},
                             {"progress", direction.progress},
                             {"activity", activity},
                             {"merged", merged},
                             {"running", to_array(card.running)},
                             {"port", direction.port},
                             {"directory", direction.directory.string()},
                             {"created_at", iso_time(direction.created_at)},
                             {"projects", std::move(projects)}}};
}

Reply mainline_reply(Request& request, const Workspace& workspace) {
  std::vector<CardRow> rows;
  json::array projects;
  for (const Project& project : workspace.projects) {
    CardRow& row = rows.emplace_back(CardRow{"  " + project.name});
    json::object data{{"name", project.name}, {"path", project.path.string()}};
    try {
      const auto session = mainline_session(request, workspace);
      const ScopedRepository repository = repository_holding(session->scope(), project.path);
      if (repository.is_plain()) {
        row.emplace_back("no git");
      } else {
        const RepositoryStatus status = status_of(*session, repository, request.stop());
        std::vector<std::string> uncommitted;
        for (const StatusEntry& entry : status.entries) {
          const FileContent noted = read_noted_file(repository.work_tree, entry.path);
          if (!noted || renoted(noted, "")) uncommitted.push_back(entry.path);
        }
        data["branch"] = status.branch;
        data["uncommitted"] = to_array(uncommitted);
        row.insert(row.end(), {status.branch.empty() ? "detached" : status.branch, changes_text(uncommitted.size())});
      }
    } catch (const Error& cause) {
      if (cause.kind() == ErrorKind::cancelled) throw;
      row.push_back(directory_stands(project.path) ? cause.what() : "missing at " + project.path.string());
      data["problem"] = row.back();
    }
    projects.push_back(std::move(data));
  }
  return {fmt::format("{}\n{}", mainline_name, table(rows)),
          json::object{{"name", mainline_name}, {"projects", std::move(projects)}}};
}

void compare_cards(Request& request, DirectionCard& first, DirectionCard& second) {
  for (WorktreeStanding& ours : first.standings) {
    for (WorktreeStanding& theirs : second.standings) {
      try {
        const auto paths = first.inside ? conflicts_between(*first.inside, ours, theirs) : std::nullopt;
        if (paths) ours.conflicts_with[second.direction.name] = theirs.conflicts_with[first.direction.name] = *paths;
      } catch (const Error& cause) {
        request.notice(fmt::format("warning: {} and {} could not be compared in {}: {}", first.direction.name,
                                   second.direction.name, ours.tree.name, cause.what()));
      }
    }
  }
}

std::vector<DirectionCard> all_cards(Request& request, const Workspace& workspace) {
  std::vector<DirectionCard> cards;
  for (const Direction& direction : Directions(request.services().database).of_workspace(workspace.id)) {
    DirectionCard card = card_of(request, workspace, direction);
    for (DirectionCard& earlier : cards) compare_cards(request, earlier, card);
    cards.push_back(std::move(card));
  }
  return cards;
}

}  // namespace

Reply opened_reply(const Workspace& workspace, const Direction& direction) {
  DirectionCard card{direction};
  std::vector<CardRow> rows;
  Reply reply = card_reply(workspace, card, false);
  for (const Worktree& tree : direction.worktrees) card.standings.push_back({tree});
  for (json::value& project : reply.data.at("projects").as_array()) {
    const WorktreeStanding* standing = standing_at(card, string_at(project, "path"));
    if (standing != nullptr) project.as_object()["branch"] = standing->tree.branch;
    rows.push_back({"  " + string_at(project, "name"), string_at(project, standing != nullptr ? "branch" : "kind"),
                    string_at(project, "path")});
  }
  reply.text = fmt::format("{} is ready, with the ports {}-{}.\n{}", direction.name, direction.port,
                           direction.port + ports_per_direction - 1, table(rows));
  return reply;
}

Reply directions_reply(Request& request, const Workspace& workspace) {
  Reply mainline = mainline_reply(request, workspace);
  json::array directions;
  for (const DirectionCard& card : all_cards(request, workspace)) {
    Reply reply = card_reply(workspace, card, false);
    mainline.text += '\n' + reply.text;
    directions.push_back(std::move(reply.data));
  }
  return {mainline.text, json::object{{"mainline", std::move(mainline.data)}, {"directions", std::move(directions)}}};
}

Reply direction_reply(Request& request, const Workspace& workspace, const std::string& name) {
  if (name == mainline_name) return mainline_reply(request, workspace);
  const Directions directions(request.services().database);
  DirectionCard card = card_of(request, workspace, directions.named(workspace, name));
  for (const Direction& direction : directions.of_workspace(workspace.id)) {
    if (direction.id == card.direction.id) continue;
    DirectionCard other = card_of(request, workspace, direction);
    compare_cards(request, card, other);
  }
  return card_reply(workspace, card, true);
}

}  // namespace banyan
