#pragma once

#include "api/proposal/proposal_view.h"
#include "api/tools/status_view.h"
#include "governance/workspace_tasks.h"

namespace banyan {

struct OverviewRepository : ShownRepository {
  std::size_t changed_files = 0;
  std::string summary;
};
BOOST_DESCRIBE_STRUCT(OverviewRepository, (ShownRepository), (changed_files, summary));

struct OverviewStanding {
  std::int64_t ahead = 0;
  std::int64_t behind = 0;
  std::size_t uncommitted = 0;
  bool conflicts = false;
};
BOOST_DESCRIBE_STRUCT(OverviewStanding, (), (ahead, behind, uncommitted, conflicts));

struct OverviewDirection {
  std::string name;
  std::string goal;
  Spread<OverviewStanding> standing;
  std::string summary;
};
BOOST_DESCRIBE_STRUCT(OverviewDirection, (), (name, goal, standing, summary));

struct OverviewTask : WorkspaceTask {};
BOOST_DESCRIBE_STRUCT(OverviewTask, (), (id, state, title));

struct SuspectEntry {
  std::string id;
  std::string text;
  Strings project_ids;  // of the evidence that no longer holds
};
BOOST_DESCRIBE_STRUCT(SuspectEntry, (), (id, text));

struct OverviewProject {
  std::string name;
  std::string id;
  fs::path path;
  bool primary = false;
  bool missing = false;
  std::vector<OverviewRepository> repositories;
  std::vector<OverviewDirection> directions;
  std::vector<ShownProposal> proposals;
  std::vector<OverviewTask> tasks;
  std::vector<SuspectEntry> suspect;
  bool in_scope = false;
};
BOOST_DESCRIBE_STRUCT(OverviewProject, (),
                      (name, id, path, primary, missing, repositories, directions, proposals, tasks, suspect));

struct OverviewTotals {
  std::size_t changed_files = 0;
  std::size_t directions = 0;
  std::size_t proposals = 0;
  std::size_t tasks = 0;
  std::size_t suspect = 0;
};
BOOST_DESCRIBE_STRUCT(OverviewTotals, (), (changed_files, directions, proposals, tasks, suspect));

struct WorkspaceOverview {
  std::string workspace;
  std::string direction;
  std::vector<OverviewProject> projects;
  std::vector<OverviewTask> tasks_without_project;
  std::vector<SuspectEntry> suspect_without_project;
  std::vector<Submission> waiting;
  std::vector<Submission> plans;  // the approved ones, the newest first
  bool partial = false;
  Strings gaps;
  OverviewTotals totals;
};
BOOST_DESCRIBE_STRUCT(WorkspaceOverview, (),
                      (workspace, direction, projects, tasks_without_project, suspect_without_project, waiting, plans,
                       partial, gaps, totals));

std::string overview_text(const WorkspaceOverview& overview);

}  // namespace banyan
