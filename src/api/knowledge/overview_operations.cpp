// The workspace summed up by project.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction/direction_view.h"
#include "api/proposal/proposal_view.h"
#include "api/request.h"
#include "api/tools/status_view.h"
#include "base/text.h"
#include "chat/shared_context.h"
#include "governance/knowledge.h"
#include "governance/stored_text.h"
#include "governance/workspace_tasks.h"
#include "session/scope_builder.h"
#include "session/sessions.h"
#include "store/database.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::size_t overview_lines_of_a_kind = 10;

/// The lines of one project, of which the text shows only the first of each kind.
struct OverviewSection {
  std::string text;
  json::object data;

  void add(std::string_view kind, std::string_view key, const std::string& line, json::object item) {
    json::array& items = data[key].as_array();
    items.push_back(std::move(item));
    if (items.size() <= overview_lines_of_a_kind) text += fmt::format("  {:<9} {}\n", kind, trim(line));
    if (items.size() == overview_lines_of_a_kind + 1) text += fmt::format("  {:<9} [and more]\n", kind);
  }
};

struct SuspectEntry {
  std::string id;
  std::string text;
  std::set<std::string> project_ids;  // of the evidence that no longer holds
};

class Overview {
 public:
  /// `session` is null if every project is missing. Without `with_standings` no direction's worktree is looked at.
  Overview(Request& request, Workspace workspace, std::shared_ptr<Session> session, bool with_standings)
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
        if (reader.check(each).is_suspect()) suspect.project_ids.insert(each.project_id);
      }
      if (!suspect.project_ids.empty()) suspect_.push_back(std::move(suspect));
    }
  }

  Reply reply() {
    const std::string direction = session_ ? session_->record().direction_name : "";
    std::string text =
        fmt::format("Workspace {}{}\n", workspace_.name, direction.empty() ? "" : ", direction " + direction);
    json::array projects;
    for (const Project& project : workspace_.projects) {
      OverviewSection section = section_of(project);
      text += '\n' + section.text;
      projects.push_back(std::move(section.data));
    }
    OverviewSection rest = unowned_section();
    if (!rest.text.empty()) text += "\nNo project\n" + rest.text;
    OverviewSection submitted = submissions_section();
    if (!submitted.text.empty()) text += "\nPlans and sets of proposals\n" + submitted.text;
    text += fmt::format("\n{}: {}, {}, {}, {}, {} suspect in knowledge.\n",
                        gaps_.empty() ? "Totals" : "Partial totals (" + join(gaps_, "; ") + ")",
                        counted(changed_files_, "changed file"), counted(cards_.size(), "direction"),
                        counted(proposals_, "proposal"), counted(tasks_.size(), "open task"), suspect_.size());
    return {text, json::object{{"workspace", workspace_.name},
                               {"direction", direction},
                               {"projects", std::move(projects)},
                               {"tasks_without_project", std::move(rest.data["tasks"])},
                               {"suspect_without_project", std::move(rest.data["suspect"])},
                               {"waiting", std::move(submitted.data["waiting"])},
                               {"plans", std::move(submitted.data["plans"])},
                               {"partial", !gaps_.empty()},
                               {"gaps", to_array(gaps_)},
                               {"totals", json::object{{"changed_files", changed_files_},
                                                       {"directions", cards_.size()},
                                                       {"proposals", proposals_},
                                                       {"tasks", tasks_.size()},
                                                       {"suspect", suspect_.size()}}}}};
  }

 private:
  const Root* root_of(const Project& project) const {
    if (!session_) return nullptr;
    const auto& roots = session_->scope().roots;
    const auto found = std::ranges::find(roots, project.id, &Root::project_id);
    return found == roots.end() ? nullptr : &*found;
  }

  OverviewSection section_of(const Project& project) {
    const Root* root = root_of(project);
    const bool primary = project.id == workspace_.primary_id;
    const bool missing = root == nullptr && !directory_stands(project.path);
    const std::string path = root != nullptr ? root->path : project.path;
    OverviewSection section{
        fmt::format("{}{}  {}", project.name, primary ? " (primary)" : "", path),
        {{"name", project.name}, {"id", project.id}, {"path", path}, {"primary", primary}, {"missing", missing}}};
    for (const char* key : {"repositories", "directions", "proposals", "tasks", "suspect"}) {
      section.data[key] = json::array();
    }
    if (root == nullptr) {
      gaps_.push_back(project.name + (missing ? " is missing" : " is outside this scope"));
      section.text += missing ? "  MISSING\n" : "  outside this scope\n";
    } else {
      section.text += '\n';
      add_repositories(section, *root);
      add_proposals(section, *root);
    }
    for (const DirectionCard& card : cards_) add_direction(section, project, card);
    for (const WorkspaceTask& task : tasks_) {
      if (std::ranges::find(task.project_ids, project.id) != task.project_ids.end()) add_task(section, task);
    }
    for (const SuspectEntry& entry : suspect_) {
      if (entry.project_ids.contains(project.id)) add_suspect(section, entry);
    }
    return section;
  }

  void add_repositories(OverviewSection& section, const Root& root) {
    for (const RepositoryReport& report : reports_) {
      if (report.repository.root != root.name) continue;
      if (!report.error.empty()) gaps_.push_back("git failed in " + report.repository.name());
      changed_files_ += report.status.entries.size();
      json::object item = json_of(shown_repository(report)).as_object();
      item["changed_files"] = report.status.entries.size();
      const std::string heading = status_heading(report);
      item["summary"] = trim(std::string_view(heading).substr(report.repository.name().size()));
      const bool is_own = report.repository.name() == root.name;
      section.add("git", "repositories", is_own ? heading.substr(root.name.size()) : heading, std::move(item));
    }
  }

  void add_proposals(OverviewSection& section, const Root& root) {
    const Proposals proposals(request_.services().database, *boundary_);
    try {
      for (const Proposal& each : proposals.of(root)) {
        ++proposals_;
        const auto obstacles = proposals.obstacles(each);
        section.add("proposal", "proposals",
                    fmt::format("{} {}, {}{}{}", each.id, name_of(each.state()), each.progress(),
                                obstacles.empty() ? "" : "; ", join(obstacles, "; ")),
                    proposal_json(proposals, each));
      }
    } catch (const Error& cause) {
      gaps_.push_back(fmt::format("the proposals of {} cannot be read: {}", root.name, cause.what()));
    }
  }

  /// Plans belong to sessions and a set spans projects, so neither has a place under one project.
  OverviewSection submissions_section() const {
    Database& database = request_.services().database;
    std::set<std::string> sessions;
    for (const Row& row : database.query("SELECT id FROM sessions WHERE workspace = ?", {workspace_.id})) {
      sessions.insert(row.text(0));
    }
    OverviewSection section{.data = {{"waiting", json::array()}, {"plans", json::array()}}};
    const Submissions submissions(database);
    for (const Submission& each : submissions.waiting()) {
      if (!sessions.contains(each.session)) continue;
      section.add("waiting", "waiting", each.id + ' ' + each.title, submission_json(each));
    }
    auto plans = submissions.plans();
    std::ranges::reverse(plans);
    for (const Submission& each : plans) {
      if (!sessions.contains(each.session) || each.state != submission_state::approved) continue;
      section.add("approved", "plans", each.id + ' ' + each.title, submission_json(each));
    }
    return section;
  }

  /// Tasks without a target in the workspace, and suspect evidence in context roots.
  OverviewSection unowned_section() const {
    OverviewSection section{.data = {{"tasks", json::array()}, {"suspect", json::array()}}};
    const auto is_project = [&](const std::string& id) { return workspace_.project_with_id(id) != nullptr; };
    for (const WorkspaceTask& task : tasks_) {
      if (std::ranges::none_of(task.project_ids, is_project)) add_task(section, task);
    }
    for (const SuspectEntry& entry : suspect_) {
      if (std::ranges::none_of(entry.project_ids, is_project)) add_suspect(section, entry);
    }
    return section;
  }

  static void add_suspect(OverviewSection& section, const SuspectEntry& entry) {
    section.add("suspect", "suspect", entry.id + ' ' + first_words(entry.text, 100),
                {{"id", entry.id}, {"text", entry.text}});
  }

  static void add_direction(OverviewSection& section, const Project& project, const DirectionCard& card) {
    const Placement* place = card.direction.placement_of(project.id);
    if (place == nullptr) return;
    std::string state(place->is_shared() ? "shares this folder" : name_of(card.direction.state));
    json::object item{{"name", card.direction.name}, {"goal", card.direction.goal}};
    for (const WorktreeStanding& standing : card.standings) {
      if (!is_within(place->path, standing.tree.path)) continue;
      state = standing.problem;
      if (!state.empty()) continue;
      state = fmt::format("{} ahead, {} behind, {} uncommitted{}", standing.ahead, standing.behind,
                          standing.uncommitted(), standing.conflicts ? ", conflicts" : "");
      item["ahead"] = standing.ahead;
      item["behind"] = standing.behind;
      item["uncommitted"] = standing.uncommitted();
      item["conflicts"] = standing.conflicts;
    }
    item["summary"] = state;
    section.add("direction", "directions", card.direction.name + ": " + state, std::move(item));
  }

  static void add_task(OverviewSection& section, const WorkspaceTask& task) {
    section.add("task", "tasks", fmt::format("{} {}: {}", task.id, word_of(task.state), task.title),
                {{"id", task.id}, {"state", word_of(task.state)}, {"title", task.title}});
  }

  Request& request_;
  Workspace workspace_;
  std::shared_ptr<Session> session_;
  std::optional<Boundary> boundary_;
  std::vector<WorkspaceTask> tasks_;
  std::vector<DirectionCard> cards_;
  std::vector<RepositoryReport> reports_;
  std::vector<SuspectEntry> suspect_;
  std::vector<std::string> gaps_;
  std::size_t changed_files_ = 0;
  std::size_t proposals_ = 0;
};

/// Of the projects that are there. No other session can be had once the primary project is missing.
std::shared_ptr<Session> session_of_standing_projects(Request& request, Workspace workspace) {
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
  if (workspace.projects.empty()) return nullptr;
  if (workspace.project_with_id(workspace.primary_id) == nullptr) workspace.primary_id = workspace.projects.front().id;
  ScopeBuilder builder(services.database, request.caller(), request.notifier());
  builder.use_workspace(workspace, workspace.primary_id);
  if (direction) builder.enter(*direction);
  return services.sessions.draft(builder.finish("tool", !request.flag("no_sandbox")), request.caller());
}

Reply overview_command(Request& request) {
  const Workspace workspace = request.workspace();
  const bool named = !request.options().session.empty();
  return Overview(request, workspace, named ? request.session() : session_of_standing_projects(request, workspace),
                  true)
      .reply();
}

Reply overview_tool(Request& request) {
  const auto session = request.session();
  auto workspace = request.services().workspaces.with_id(session->record().workspace_id);
  if (!workspace) throw Error(ErrorKind::not_found, "this session has no saved workspace", "Use git_status.");
  return Overview(request, std::move(*workspace), session, false).reply();
}

}  // namespace

Operations overview_operations() {
  return {
      {.name = "overview",
       .summary = "Sum up the workspace by project: git, directions, proposals, tasks, suspect knowledge",
       .params = {no_sandbox_param()},
       .handler = overview_command},
      {.name = "overview",
       .door = Door::tool,
       .summary = "By project: git state, directions, proposals, tasks, suspect knowledge.",
       .handler = overview_tool},
  };
}

}  // namespace banyan
