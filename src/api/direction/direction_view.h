#pragma once

#include "api/direction/direction_target.h"
#include "forge/pull_store.h"
#include "repository/direction_standing.h"

namespace banyan {

/// A direction with the standing of each of its worktrees; with none while it is not ready.
class OwnGits;

struct DirectionCard {
  Direction direction;
  std::string activity;  // of whoever has its lock
  std::shared_ptr<OwnGits> gits;
  std::optional<SessionScope> inside;  // without the worktrees that have gone; if there can be one
  std::vector<WorktreeStanding> standings;
  std::vector<std::string> running;  // the ids of sessions
  std::vector<StoredPull> pulls;
};

/// Leaves out conflicts with other directions.
DirectionCard card_of(Request& request, const Workspace& workspace, const Direction& direction,
                      const std::function<bool(const Worktree&)>& is_wanted = {});

BOOST_DESCRIBE_ENUM(DirectionState, isolating, ready, removing);

BOOST_DEFINE_ENUM_CLASS(PlacementKind, copied, shared, read_only);
inline std::string_view name_of(PlacementKind kind) {
  return kind == PlacementKind::read_only ? "read-only" : boost::describe::enum_to_string(kind, "");
}

struct ProjectConflict {
  std::string with;  // the mainline or a direction
  Strings files;
};
BOOST_DESCRIBE_STRUCT(ProjectConflict, (), (with, files));

/// A project as the mainline or a direction has it. One without git has no branch.
struct ProjectStanding {
  std::string name;
  Omittable<PlacementKind> kind;
  fs::path path;
  Omittable<fs::path> worktree;
  Omittable<std::string> branch;
  Omittable<bool> own_branch;
  Omittable<std::string> base_branch;
  Omittable<std::string> base_commit;
  Omittable<std::string> problem;
  Omittable<Strings> uncommitted;
  Omittable<std::int64_t> ahead;
  Omittable<std::int64_t> behind;
  Omittable<bool> merged;
  Omittable<std::vector<ProjectConflict>> conflicts;
  Omittable<std::string> warning;
};
BOOST_DESCRIBE_STRUCT(ProjectStanding, (),
                      (name, kind, path, worktree, branch, own_branch, base_branch, base_commit, problem, uncommitted,
                       ahead, behind, merged, conflicts, warning));

struct ShownMainline {
  std::string name;
  std::vector<ProjectStanding> projects;
};
BOOST_DESCRIBE_STRUCT(ShownMainline, (), (name, projects));

struct CardPull {
  std::string name;
  std::string url;
  std::int64_t number = 0;
  PullStanding state{};
};
BOOST_DESCRIBE_STRUCT(CardPull, (), (name, url, number, state));

/// As their forges last told it. Nothing is asked for a card.
struct CardPulls {
  PullStanding state = PullStanding::merged;
  IsoTime seen_at;
  std::vector<CardPull> each;
};
BOOST_DESCRIBE_STRUCT(CardPulls, (), (state, seen_at, each));

struct ShownCard {
  std::string id;
  std::string name;
  std::string goal;
  DirectionState state{};
  std::string progress;
  std::string activity;
  bool merged = false;
  Strings running;
  int port = 0;
  fs::path directory;
  IsoTime created_at;
  std::vector<ProjectStanding> projects;
  Omittable<CardPulls> pull_requests;
};
BOOST_DESCRIBE_STRUCT(ShownCard, (),
                      (id, name, goal, state, progress, activity, merged, running, port, directory, created_at,
                       projects, pull_requests));

ShownMainline shown_mainline(Request& request, const Workspace& workspace);
std::string mainline_text(const ShownMainline& mainline);

/// With their conflicts with each other.
std::vector<ShownCard> shown_cards(Request& request, const Workspace& workspace);
ShownCard shown_card(Request& request, const Workspace& workspace, const std::string& name);
std::string card_text(const ShownCard& card, bool with_paths);

/// Of one that has just been opened, without asking git.
ShownCard opened_card(const Workspace& workspace, const Direction& direction);
std::string opened_card_text(const ShownCard& card);

/// The ids of the sessions that are running in it.

}  // namespace banyan
