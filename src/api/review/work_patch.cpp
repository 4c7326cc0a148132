#include "api/review/work_patch.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_view.h"
#include "api/request.h"
#include "api/tools/status_view.h"
#include "base/parallel.h"
#include "direction/directions.h"
#include "direction/note_files.h"
#include "direction/remote_branches.h"
#include "git/view/side.h"
#include "os/file_times.h"
#include "repository/own_gits.h"
#include "repository/uncommitted_diff.h"

namespace banyan {
namespace {

/// Line numbers are no part of it, so a sync that only shifts the changes keeps a tick.
std::string digest_of_change(const FilePatch& patch, const fs::path& file) {
  std::string facts = fmt::format("{} {} {}\n", patch.renamed_from, patch.old_mode, patch.new_mode);
  for (const PatchHunk& hunk : patch.hunks) {
    for (const std::string_view line : hunk.lines) facts.append(line).push_back('\n');
  }
  if (const auto status = patch.binary ? try_followed_status(file) : std::nullopt)
    facts += fmt::format("{} {}", status->size, status->modified_ns);
  return fmt::format("{:02x}", fmt::join(digest_of({facts}), ""));
}

struct WorktreeDiff {
  std::string base;
  std::string text;
};

WorktreeDiff diff_of_work(OwnGits& mainline, OwnGits& in_direction, const WorktreeStanding& standing,
                          const std::stop_token& stop) {
  const Worktree& tree = standing.tree;
  const Git inside = in_direction.in(tree.path);
  const std::string base = standing.work.head == tree.base_commit
                               ? tree.base_commit
                               : fork_point(mainline.in(tree.mainline), inside, tree, standing.work.head);
  std::vector<std::string> arguments = patch_options("a/");
  arguments.insert(arguments.begin(), {"-c", fmt::format("core.bigFileThreshold={}", largest_reviewed_file), "diff"});
  arguments.insert(arguments.end(), {"--unified=3", base, standing.work.commit, "--"});
  return {base, git_text(inside, arguments, stop)};
}

}  // namespace

ReviewedPlace reviewed_place(Request& request, const std::string& name) {
  Database& database = request.services().database;
  const Workspace workspace = request.workspace();
  if (name == mainline_name)
    return {workspace, std::nullopt, mainline_session(request, workspace), {database, workspace.id, ""}};
  const Direction direction = Directions(database).named(workspace, name);
  return {
      workspace, direction, target_of(request, workspace, direction).inside, {database, workspace.id, direction.id}};
}

WorkPatch::WorkPatch(Request& request, const ReviewedPlace& place, const std::vector<std::string>& paths)
    : request_(request), scope_(place.session.scope()) {
  for (const std::string& typed : paths) {
    const Root* root = scope_.find(typed);
    const Location location = place.session.boundary().locate(root != nullptr ? typed + ':' : typed, Intent::read);
    if (!location.notice().empty()) {
      throw Error(ErrorKind::not_found, typed + " is in no root", fmt::format("The roots are: {}.", scope_.names()));
    }
    wanted_.push_back(location.path());
    // A link that has changed is itself what is meant.
    if (const auto colon = typed.find(':'); colon != std::string::npos) {
      if (const Root* named = scope_.find(typed.substr(0, colon)))
        wanted_.push_back(normal_path(named->path / typed.substr(colon + 1)));
    }
  }
  if (place.direction) {
    add_direction(place.workspace, *place.direction);
  } else {
    add_mainline(place.session);
  }
}

void WorkPatch::add(const fs::path& directory, const std::string& base, const Patch& patch) {
  for (const std::string_view remark : patch.remarks) request_.notice(std::string(remark));
  for (const FilePatch& changed : patch.files) {
    const fs::path path = directory / changed.path;
    const auto holds_it = [&](const fs::path& wanted) {
      return is_within(path, wanted) ||
             (!changed.renamed_from.empty() && is_within(directory / changed.renamed_from, wanted));
    };
    if (!wanted_.empty() && std::ranges::none_of(wanted_, holds_it)) continue;
    const Root* root = scope_.owner(path);
    if (root == nullptr) {
      request_.notice(fmt::format("{} changed too, outside the workspace's roots.", path.string()));
      continue;
    }
    ReviewedFile file = reviewed_file(changed);
    file.root = root->name;
    file.path = path.lexically_relative(root->path);
    if (file.renamed_from) *file.renamed_from = (directory / *file.renamed_from).lexically_relative(root->path);
    std::error_code deleted;
    if (changed.binary && fs::file_size(path, deleted) > largest_reviewed_file && !deleted) file.omitted = "too large";
    file.digest = digest_of_change(changed, path);
    files_.push_back({std::move(file), changed, directory, base});
  }
}

void WorkPatch::add_mainline(const SessionScope& session) {
  const auto repositories = repositories_in(request_.services().tables, session.boundary());
  for (RepositoryReport& report : report_on(session, repositories, Detail::diff, request_.stop())) {
    const ScopedRepository& repository = report.repository;
    if (repository.is_plain() && scope_.root(repository.root).writable)
      request_.notice(repository.name() + " has no git. Its checkpoints show what changed there.");
    if (!report.error.empty()) request_.notice(repository.name() + ": " + report.error);
    Patch patch = parse_patch(texts_.emplace_back(std::move(report.diff)), repository.label_prefix);
    // As on the mainline's card, a file that holds only Banyan's note is nobody's work.
    std::erase_if(patch.files, [&](const FilePatch& file) {
      const FileContent noted = read_noted_file(repository.directory, file.path);
      return noted && !renoted(noted, "");
    });
    add(repository.directory, report.status.head, patch);
  }
}

void WorkPatch::add_direction(const Workspace& workspace, const Direction& direction) {
  const DirectionCard card = card_of(request_, workspace, direction, [&](const Worktree& tree) {
    return wanted_.empty() || std::ranges::any_of(wanted_, std::bind_front(paths_overlap, tree.path));
  });
  OwnGits mainline(mainline_session(request_, workspace));
  std::vector<WorktreeDiff> diffs(card.standings.size());
  side_by_side(diffs.size(), [&](std::size_t at) {
    const WorktreeStanding& standing = card.standings[at];
    if (standing.problem.empty() && standing.work.commit != standing.tree.base_commit)
      diffs[at] = diff_of_work(mainline, *card.gits, standing, request_.stop());
  });
  for (std::size_t at = 0; at < diffs.size(); ++at) {
    const WorktreeStanding& standing = card.standings[at];
    const Worktree& tree = standing.tree;
    if (!standing.problem.empty()) {
      request_.notice(fmt::format("{} is not shown: {}", tree.name, standing.problem));
      continue;
    }
    for (const std::string& folder : standing.work.left_out)
      request_.notice(fmt::format("{}:{} is a repository of its own, whose files are not shown.", tree.name, folder));
    add(tree.path, diffs[at].base, parse_patch(texts_.emplace_back(std::move(diffs[at].text))));
  }
  for (const Placement& place : direction.placements) {
    if (place.is_shared())
      request_.notice(place.path.string() + " has no git. Its checkpoints show what changed there.");
  }
}

std::string hunk_text(const PatchHunk& hunk) {
  return fmt::format("{}\n{}\n", hunk.header, fmt::join(hunk.lines, "\n"));
}

}  // namespace banyan
