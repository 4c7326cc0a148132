// One diff across all repositories, for a page: between checkpoints, or of a direction or the mainline.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "api/direction/direction_view.h"
#include "api/history/checkpoint_view.h"
#include "api/history/review_view.h"
#include "api/tools/status_view.h"
#include "api/typed.h"
#include "direction/branches.h"
#include "direction/directions.h"
#include "direction/note_files.h"
#include "repository/uncommitted_diff.h"
#include "turn/captured_scope.h"
#include "turn/change_summary.h"
#include "turn/checkpoint_patch.h"
#include "turn/move_sources.h"
#include "turn/turn_stretches.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_reviewed_file = 4'000'000;
constexpr std::uint64_t most_compared_bytes = 100'000'000;

ReviewedFile reviewed_change(const FileChange& change, const FileChange* origin) {
  ReviewedFile file{.root = change.root, .path = change.path, .status = status_of(change)};
  const FileVersion& before = (origin != nullptr ? *origin : change).before;
  if (origin != nullptr) {
    file.status = ChangeStatus::renamed;
    file.renamed_from = origin->path;
  }
  if (!change.is_covered()) {
    file.omitted = name_of((change.after.is_covered() ? before : change.after).kind);
    return file;
  }
  if (!before.has_content() && !change.after.has_content()) file.omitted = "directory";
  if (before.exists() && change.after.exists()) {
    const auto shown = [](const FileVersion& version, const FileVersion& other) {
      return version.kind == other.kind ? fmt::format("{:o}", version.mode) : std::string(name_of(version.kind));
    };
    file.old_mode = shown(before, change.after);
    file.new_mode = shown(change.after, before);
  }
  return file;
}

struct ReviewCheckpointsArguments {
  BANYAN_POSITIONAL(std::string, from, "A checkpoint");
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, to, "Another one");
  BANYAN_OPTION(std::int64_t, turn, "Only the changes of this turn, which lies between them");
};
BOOST_DESCRIBE_STRUCT(ReviewCheckpointsArguments, (), (from, to, turn));

Review review_checkpoints(Request& request, const ReviewCheckpointsArguments& given) {
  const auto named = request.named_session();
  const auto session = named ? named : request.session();
  Checkpoints& checkpoints = session->host().checkpoints;
  const Checkpoint from = checkpoints.get(given.from);
  const Checkpoint to = given.to ? checkpoints.get(*given.to) : CapturedScope(*session).capture();
  for (const auto& [one, other] : {std::pair(&from, &to), std::pair(&to, &from)}) {
    for (const CapturedRoot& root : one->roots) {
      if (other->root_at(root.path) == nullptr) request.notice(root.name + " is not compared: only one side has it.");
    }
  }
  const auto turn = session->host().turns.find(given.turn);
  if (const std::string others = turn ? describe_gaps(checkpoints, {*turn}) : ""; !others.empty())
    request.notice(others);
  const auto stretches = turn ? stretches_until(checkpoints, *turn, to) : std::vector<Transition>{{from, to}};
  const auto changes = changes_in(checkpoints, stretches);
  MoveSources sources(changes);
  std::map<const FileChange*, const FileChange*> origins;
  std::set<const FileChange*> moved_away;
  for (const FileChange& change : changes) moved_away.insert(origins[&change] = sources.take_identical(change));

  std::vector<ReviewedFile> files;
  std::vector<FileChange> compared;  // one for each of `files`, and empty if it has no lines to show
  std::uint64_t bytes = 0;
  for (const FileChange& change : changes) {
    if (moved_away.contains(&change)) continue;
    ReviewedFile& file = files.emplace_back(reviewed_change(change, origins.at(&change)));
    compared.emplace_back();
    if (file.omitted || file.status == ChangeStatus::renamed || file.status == ChangeStatus::mode) continue;
    const std::uint64_t size = change.before.size + change.after.size;
    if (std::max(change.before.size, change.after.size) > largest_reviewed_file || bytes + size > most_compared_bytes) {
      file.omitted = "too large";
    } else {
      bytes += size;
      compared.back() = change;
    }
  }
  const auto patches = patches_for(*session, compared, true, request.stop());
  Review review;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Patch patch = parse_patch(patches[i]);
    patch.files.resize(1);
    if (patch.files.front().binary) files[i].omitted = "binary";
    review.add(files[i], patch.files.front().hunks);
  }
  review.git = git_changes_in(checkpoints, stretches);
  return review;
}

/// Adds the patch of a directory, naming each file by the root that holds it.
void add_patch(Request& request, Review& review, const Scope& scope, const fs::path& directory, const Patch& patch) {
  for (const std::string_view remark : patch.remarks) request.notice(std::string(remark));
  for (const FilePatch& changed : patch.files) {
    const fs::path path = directory / changed.path;
    const Root* root = scope.owner(path);
    if (root == nullptr) {
      request.notice(fmt::format("{} changed too, outside the workspace's roots.", path.string()));
      continue;
    }
    ReviewedFile file = reviewed_file(changed);
    file.root = root->name;
    file.path = path.lexically_relative(root->path);
    if (file.renamed_from) *file.renamed_from = (directory / *file.renamed_from).lexically_relative(root->path);
    std::error_code deleted;
    if (changed.binary && fs::file_size(path, deleted) > largest_reviewed_file && !deleted) file.omitted = "too large";
    review.add(file, changed.hunks);
  }
}

void review_mainline(Request& request, Review& review, const SessionScope& session) {
  const auto repositories = repositories_in(request.services().tables, session.boundary());
  for (const RepositoryReport& report : report_on(session, repositories, Detail::diff, request.stop())) {
    const ScopedRepository& repository = report.repository;
    if (repository.is_plain() && session.scope().root(repository.root).writable) {
      request.notice(repository.name() + " has no git. Its checkpoints show what changed there.");
    }
    if (!report.error.empty()) request.notice(repository.name() + ": " + report.error);
    Patch patch = parse_patch(report.diff, repository.label_prefix);
    // As on the mainline's card, a file that holds only Banyan's note is nobody's work.
    std::erase_if(patch.files, [&](const FilePatch& file) {
      const FileContent noted = read_noted_file(repository.directory, file.path);
      return noted && !renoted(noted, "");
    });
    add_patch(request, review, session.scope(), repository.directory, patch);
  }
}

/// All its work, committed or not, since it left the mainline or last took that in.
void review_worktree(Request& request, Review& review, const SessionScope& mainline, const SessionScope& inside,
                     const WorktreeStanding& standing) {
  const Worktree& tree = standing.tree;
  for (const std::string& folder : standing.work.left_out) {
    request.notice(fmt::format("{}:{} is a repository of its own, whose files are not shown.", tree.name, folder));
  }
  const Git outside = mainline.git(tree.mainline);
  std::string target = tree.base_branch.empty() ? "" : commit_at(outside, "refs/heads/" + tree.base_branch);
  if (target.empty()) target = commit_at(outside, "HEAD");
  std::vector<std::string> arguments = patch_options("a/");
  arguments.insert(arguments.begin(), {"-c", fmt::format("core.bigFileThreshold={}", largest_reviewed_file), "diff"});
  arguments.insert(arguments.end(), {target + "..." + standing.work.commit, "--"});
  const std::string text = git_text(inside.git(tree.path), arguments, request.stop());
  add_patch(request, review, inside.scope(), tree.path, parse_patch(text));
}

struct ReviewDirectionArguments {
  BANYAN_POSITIONAL(std::string, name, "The direction, or mainline");
};
BOOST_DESCRIBE_STRUCT(ReviewDirectionArguments, (), (name));

Review review_direction(Request& request, const ReviewDirectionArguments& given) {
  const Workspace workspace = request.workspace();
  const auto mainline = mainline_session(request, workspace);
  Review review;
  if (given.name == mainline_name) {
    review_mainline(request, review, mainline);
    return review;
  }
  const Direction direction = Directions(request.services().database).named(workspace, given.name);
  const DirectionCard card = card_of(request, workspace, direction);
  for (const WorktreeStanding& standing : card.standings) {
    if (standing.problem.empty()) {
      review_worktree(request, review, mainline, *card.inside, standing);
    } else {
      request.notice(fmt::format("{} is not shown: {}", standing.tree.name, standing.problem));
    }
  }
  for (const Placement& place : direction.placements) {
    if (place.is_shared())
      request.notice(place.path.string() + " has no git. Its checkpoints show what changed there.");
  }
  return review;
}

struct ReviewTurnArguments {
  BANYAN_REQUIRED(std::int64_t, turn, "Its id");
};
BOOST_DESCRIBE_STRUCT(ReviewTurnArguments, (), (turn));

TurnRecord review_turn(Request& request, const ReviewTurnArguments& given) {
  const auto session = request.required_session();
  const auto turn = session->host().turns.find(given.turn);
  if (!turn) {
    throw Error(ErrorKind::not_found, fmt::format("there is no turn {}", given.turn),
                "Its checkpoints may have been pruned.");
  }
  return *turn;
}

}  // namespace

Operations review_operations() {
  return {
      {.name = "review.checkpoints",
       .door = Door::internal,
       .summary = "The lines that changed from a checkpoint to another, or to now",
       .handler = handler_of<review_checkpoints>},
      {.name = "review.direction",
       .door = Door::internal,
       .summary = "The lines that a direction has changed, or that are uncommitted on the mainline",
       .handler = handler_of<review_direction>},
      {.name = "review.turn",
       .door = Door::internal,
       .summary = "A turn of the session that -s names, with the checkpoints around it",
       .handler = handler_of<review_turn>},
  };
}

}  // namespace banyan
