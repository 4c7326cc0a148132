// The workspace summed up by project.
#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_view.h"
#include "api/knowledge/overview_view.h"
#include "api/typed.h"
#include "base/text.h"
#include "chat/shared_context.h"
#include "governance/knowledge.h"
#include "session/scope_builder.h"
#include "session/sessions.h"

namespace banyan {
namespace {

class Overview {
 public:
  /// `session` is null if every project is missing. Without `with_standings` no direction's worktree is looked at.
  Overview(Request& request, Workspace workspace, std::optional<SessionScope> session, bool with_standings)
      : request_(request), workspace_(std::move(workspace)), session_(std::move(session)) {
    Services& services = request.services();
    tasks_ = WorkspaceTasks(services.database, workspace_.id).all();
    std::erase_if(tasks_, std::mem_fn(&WorkspaceTask::is_closed));
    for (const Direction& direction : Directions(services.database).of_workspace(workspace_.id)) {
      cards_.push_back(with_standings ? card_of(request, workspace_, direction) : DirectionCard{direction});
    }
    if (!session_) return;
    boundary_ = session_->boundary();
    reports_ = report_on(*session_, repositories_in(services.tables, *boundary_), Detail::status, request.stop());
    EvidenceReader reader = evidence_reader(*session_);
    for (const KnowledgeEntry& entry : Knowledge(services.database).of(owners_in(workspace_.id, session_->scope()))) {
      SuspectEntry suspect{entry.id, entry.text};
      for (const Evidence& each : entry.evidence) {
        if (reader.check(each).is_suspect()) suspect.project_ids.push_back(each.project_id);
      }
      if (!suspect.project_ids.empty()) suspect_.push_back(std::move(suspect));
    }
  }

  WorkspaceOverview sum_up() {
    shown_.workspace = workspace_.name;
    if (session_) shown_.direction = session_->record().direction_name;
    for (const Project& project : workspace_.projects) shown_.projects.push_back(section_of(project));
    add_unowned();
    add_submissions();
    shown_.partial = !shown_.gaps.empty();
    shown_.totals.directions = cards_.size();
    shown_.totals.tasks = tasks_.size();
    shown_.totals.suspect = suspect_.size();
    return std::move(shown_);
  }

 private:
  const Root* root_of(const Project& project) const {
    if (!session_) return nullptr;
    const auto& roots = session_->scope().roots;
    const auto found = std::ranges::find(roots, project.id, &Root::project_id);
    return found == roots.end() ? nullptr : &*found;
  }

  OverviewProject section_of(const Project& project) {
    const Root* root = root_of(project);
    OverviewProject section{.name = project.name,
                            .id = project.id,
                            .path = root != nullptr ? root->path : project.path,
                            .primary = project.id == workspace_.primary_id,
                            .missing = root == nullptr && !directory_stands(project.path),
                            .in_scope = root != nullptr};
    if (root == nullptr) {
      shown_.gaps.push_back(project.name + (section.missing ? " is missing" : " is outside this scope"));
    } else {
      add_repositories(section, *root);
      add_proposals(section, *root);
    }
    for (const DirectionCard& card : cards_) add_direction(section, card);
    for (const WorkspaceTask& task : tasks_) {
      if (std::ranges::count(task.project_ids, project.id) > 0) section.tasks.push_back({task});
    }
    for (const SuspectEntry& entry : suspect_) {
      if (std::ranges::count(entry.project_ids, project.id) > 0) section.suspect.push_back(entry);
    }
    return section;
  }

  void add_repositories(OverviewProject& section, const Root& root) {
    for (const RepositoryReport& report : reports_) {
      if (report.repository.root != root.name) continue;
      if (!report.error.empty()) shown_.gaps.push_back("git failed in " + report.repository.name());
      shown_.totals.changed_files += report.status.entries.size();
      const std::string summary(trim(status_heading(report).substr(report.repository.name().size())));
      section.repositories.push_back({shown_repository(report), report.status.entries.size(), summary});
    }
  }

  void add_proposals(OverviewProject& section, const Root& root) {
    const Proposals proposals(request_.services().database, *boundary_);
    try {
      for (const Proposal& each : proposals.of(root)) {
        ++shown_.totals.proposals;
        section.proposals.push_back(shown_proposal(proposals, each));
      }
    } catch (const Error& cause) {
      shown_.gaps.push_back(fmt::format("the proposals of {} cannot be read: {}", root.name, cause.what()));
    }
  }

  /// Plans belong to sessions and a set spans projects, so neither has a place under one project.
  void add_submissions() {
    const Services& services = request_.services();
    const auto is_here = [&](const Submission& each) {
      return services.sessions.workspace_of(each.session) == workspace_.id;
    };
    const Submissions submissions(services.database);
    std::ranges::copy_if(submissions.waiting(), std::back_inserter(shown_.waiting), is_here);
    for (const Submission& each : submissions.plans()) {
      if (each.state == SubmissionState::approved && is_here(each)) shown_.plans.push_back(each);
    }
    std::ranges::reverse(shown_.plans);
  }

  /// Tasks without a target in the workspace, and suspect evidence in context roots.
  void add_unowned() {
    const auto is_project = [&](const std::string& id) { return workspace_.project_with_id(id) != nullptr; };
    for (const WorkspaceTask& task : tasks_) {
      if (std::ranges::none_of(task.project_ids, is_project)) shown_.tasks_without_project.push_back({task});
    }
    for (const SuspectEntry& entry : suspect_) {
      if (std::ranges::none_of(entry.project_ids, is_project)) shown_.suspect_without_project.push_back(entry);
    }
  }

  static void add_direction(OverviewProject& section, const DirectionCard& card) {
    const Placement* place = card.direction.placement_of(section.id);
    if (place == nullptr) return;
    OverviewDirection shown{card.direction.name, card.direction.goal};
    shown.summary = place->is_shared() ? "shares this folder" : name_of(card.direction.state);
    for (const WorktreeStanding& standing : card.standings) {
      if (!is_within(place->path, standing.tree.path)) continue;
      shown.summary = standing.problem;
      if (!standing.problem.empty()) continue;
      shown.summary = fmt::format("{} ahead, {} behind, {} uncommitted{}", standing.ahead, standing.behind,
                                  standing.uncommitted(), standing.conflicts ? ", conflicts" : "");
      shown.standing = OverviewStanding{standing.ahead, standing.behind, standing.uncommitted(), standing.conflicts};
    }
    section.directions.push_back(std::move(shown));
  }

  Request& request_;
  Workspace workspace_;
  std::optional<SessionScope> session_;
  std::optional<Boundary> boundary_;
  std::vector<WorkspaceTask> tasks_;
  std::vector<DirectionCard> cards_;
  std::vector<RepositoryReport> reports_;
  std::vector<SuspectEntry> suspect_;
  WorkspaceOverview shown_;
};

/// Of the projects that are there. No other session can be had once the primary project is missing.
std::optional<SessionScope> session_of_standing_projects(Request& request, Workspace workspace, bool sandboxed) {
  Services& services = request.services();
  const Directions directions(services.database);
  const std::string& name = request.options().direction;
  auto direction = name.empty() ? directions.holding(request.caller().cwd) : std::nullopt;
  if (!name.empty() && name != mainline_name) direction = directions.named(workspace, name);
  if (direction && direction->workspace_id != workspace.id) direction.reset();
  std::erase_if(workspace.projects, [&](const Project& project) { return !directory_stands(project.path); });
  std::erase_if(workspace.projects, [&](const Project& project) {
    const Placement* place = direction ? direction->placement_of(project.id) : nullptr;
    return place != nullptr && !directory_stands(place->path);
  });
  if (workspace.projects.empty()) return std::nullopt;
  if (workspace.project_with_id(workspace.primary_id) == nullptr) workspace.primary_id = workspace.projects.front().id;
  ScopeBuilder builder(services.database, request.caller(), request.notifier());
  builder.use_workspace(workspace, workspace.primary_id);
  if (direction) builder.enter(*direction);
  return SessionScope(services.sessions.host(), builder.finish(SessionKind::tool, sandboxed), request.caller());
}

WorkspaceOverview overview_command(Request& request, const NoSandboxArgument& given) {
  const Workspace workspace = request.workspace();
  const bool named = !request.options().session.empty();
  return Overview(request, workspace,
                  named ? std::optional<SessionScope>(*request.session())
                        : session_of_standing_projects(request, workspace, !given.no_sandbox),
                  true)
      .sum_up();
}

WorkspaceOverview overview_tool(Request& request) {
  const auto session = std::optional<SessionScope>(*request.session());
  auto workspace = request.services().workspaces.with_id(session->record().workspace_id);
  if (!workspace) throw Error(ErrorKind::not_found, "this session has no saved workspace", "Use git_status.");
  return Overview(request, std::move(*workspace), session, false).sum_up();
}

}  // namespace

Operations overview_operations() {
  return {
      {.name = "overview",
       .summary = "Sum up the workspace by project: git, directions, proposals, tasks, suspect knowledge",
       .handler = handler_of<overview_command, overview_text>},
      {.name = "overview",
       .door = Door::tool,
       .summary = "By project: git state, directions, proposals, tasks, suspect knowledge.",
       .handler = handler_of<overview_tool, overview_text>},
  };
}

}  // namespace banyan
