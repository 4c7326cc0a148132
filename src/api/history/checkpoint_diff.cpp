#include "api/history/checkpoint_diff.h"

#include <fmt/format.h>

#include "session/sessions.h"
#include "turn/captured_scope.h"
#include "turn/checkpoint_patch.h"

namespace banyan {
namespace {

void add_hunks(DiffedFile& file, std::string_view patch) {
  Patch parsed = parse_patch(patch);
  parsed.files.resize(1);
  file.binary = parsed.files.front().binary;
  std::ranges::transform(parsed.files.front().hunks, std::back_inserter(file.hunks.emplace()), numbered_hunk);
}

void give_patches(Request& request, CheckpointDiff& diff, const Strings& patches) {
  std::vector<FileChange> left_out;
  for (std::size_t i = 0; i < diff.files.size(); ++i) {
    if (patches[i].empty()) left_out.push_back(diff.changes[i]);
    if (request.options().json) {
      add_hunks(diff.files[i], patches[i]);
    } else if (!patches[i].empty()) {
      request.client().output(patches[i]);
    }
  }
  if (!left_out.empty()) request.notice("A patch cannot hold these changes:\n" + list_by_root(left_out, 20));
}

}  // namespace

CheckpointDiff diff_checkpoints(Request& request, const CheckpointDiffArguments& given) {
  const auto session = history_session(request);
  Checkpoints& checkpoints = session->host().checkpoints;
  const Checkpoint from = checkpoints.get(given.from);
  const Checkpoint to = given.to ? checkpoints.get(*given.to) : CapturedScope(*session).capture();
  std::size_t compared = 0;
  for (const CapturedRoot& root : from.roots) {
    if (to.root_at(root.path) != nullptr) {
      ++compared;
    } else {
      request.notice(fmt::format("{} is not compared, since only {} holds it.", root.name, from.id));
    }
  }
  if (compared == 0) {
    throw Error(ErrorKind::refused, "the two sides have no root in common", "Name the checkpoint's workspace with -w.");
  }
  PathSelection selection{selected_paths(*session, given.path)};
  if (given.root) {
    if (!given.path.empty()) throw Error(ErrorKind::usage, "give --root or --path, not both");
    selection.only = {session->scope().root(*given.root).path};
  }
  if (!given.path.empty()) require_known_paths(checkpoints, selection.only, from, to);
  auto changes = checkpoints.diff(from, to, selection);
  if (given.root) {
    std::erase_if(changes, [&](const FileChange& change) { return change.root_path != selection.only.front(); });
  }
  if (changes.empty()) request.notice("No files differ.");
  std::vector<GitChange> git = checkpoints.git_changes(CapturedScope(*session).source(), from, to);
  std::erase_if(git, [&](const GitChange& change) { return !selection.holds(change.place); });
  if (!git.empty()) request.notice("Changed in git:\n" + list_git_changes(git));

  CheckpointDiff diff{.git = std::move(git), .from = from.id, .to = unless_empty(to.id), .changes = changes};
  for (const FileChange& change : changes) diff.files.push_back({json_view(change)});
  if (given.patch) {
    give_patches(request, diff, patches_for(*session, changes, compared > 1 && !given.root, request.stop()));
  }
  return diff;
}

std::string checkpoint_diff_text(const CheckpointDiff& diff, const CheckpointDiffArguments& given) {
  return given.patch ? "" : list_by_root(diff.changes, diff.changes.size());
}

}  // namespace banyan
