// Reading a direction's or the mainline's work, and taking parts of it back.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/review/checkpoint_review.h"
#include "api/review/work_patch.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/shell.h"
#include "base/text.h"
#include "git/hooks.h"
#include "turn/captured_scope.h"
#include "turn/turn.h"

namespace banyan {
namespace {

/// Only the files that are or were part of the work, since a sync brings others.
Review review_since(Request& request, const ReviewedPlace& place, const WorkPatch& work, const ReviewMark& mark) {
  std::set<std::string> labels(mark.paths.begin(), mark.paths.end());
  for (const ChangedFile& file : work.files()) labels.insert(file.shown.label());
  const std::vector<Transition> stretch{
      {place.session.host().checkpoints.get(mark.checkpoint), CapturedScope(place.session).capture()}};
  Review review = review_of(
      place.session, stretch, [&](const std::string& label) { return labels.contains(label); }, request.stop());
  review.git.reset();
  return review;
}

struct ReviewDirectionArguments : NamedDirection {
  BANYAN_OPTION(bool, since_review, "Only what has changed since the last review");
  BANYAN_OPTION(std::optional<std::string>, path, "Only this file, however long its diff is");
};
BOOST_DESCRIBE_STRUCT(ReviewDirectionArguments, (NamedDirection), (since_review, path));

Review review_direction(Request& request, const ReviewDirectionArguments& given) {
  const ReviewedPlace place = reviewed_place(request, given.name);
  const WorkPatch work(request, place, given.path ? Strings{*given.path} : Strings());
  const auto mark = place.store.mark();
  Review review;
  if (given.since_review && mark) {
    review = review_since(request, place, work, *mark);
  } else {
    if (given.path) review.most_lines_of_a_file = std::numeric_limits<std::size_t>::max();
    const auto ticks = place.store.ticks();
    for (const ChangedFile& file : work.files()) {
      ReviewedFile shown = file.shown;
      const auto tick = ticks.find(shown.label());
      shown.seen = tick != ticks.end() && tick->second == shown.digest.value_or("");
      review.add(std::move(shown), file.patch.hunks);
    }
  }
  if (mark) review.reviewed_at = IsoTime{mark->made_at};
  return review;
}

struct WorkFile {
  std::string path;
  ChangeStatus status{};
  Omittable<std::string> from;
  bool binary = false;
  std::size_t added = 0;
  std::size_t removed = 0;
  Omittable<std::string> diff;
};
BOOST_DESCRIBE_STRUCT(WorkFile, (), (path, status, from, binary, added, removed, diff));

std::string patch_of_file(const FilePatch& patch, const WorkFile& file) {
  const std::string before = quoted_path(file.from.value_or(file.path));
  const std::string after = quoted_path(file.path);
  const bool is_new = file.status == ChangeStatus::added;
  const bool is_gone = file.status == ChangeStatus::deleted;
  std::string text = fmt::format("diff --git {} {}\n", before, after);
  if (is_new) text += fmt::format("new file mode {}\n", patch.new_mode);
  if (is_gone) text += fmt::format("deleted file mode {}\n", patch.old_mode);
  if (!is_new && !is_gone && !patch.old_mode.empty())
    text += fmt::format("old mode {}\nnew mode {}\n", patch.old_mode, patch.new_mode);
  if (file.from) text += fmt::format("rename from {}\nrename to {}\n", before, after);
  if (patch.binary) return text + "Binary files differ\n";
  if (!patch.hunks.empty())
    text += fmt::format("--- {}\n+++ {}\n", is_new ? "/dev/null" : before, is_gone ? "/dev/null" : after);
  for (const PatchHunk& hunk : patch.hunks) text += hunk_text(hunk);
  return text;
}

struct DirectionDiffArguments : NamedDirection {
  BANYAN_OPTIONAL_POSITIONAL(Strings, paths, "Only these roots, folders and files");
  BANYAN_OPTION(bool, stat, "Only count the lines of each file");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(DirectionDiffArguments, (NamedDirection), (paths, stat, sandbox));

struct DirectionDiff {
  std::vector<WorkFile> files;
};
BOOST_DESCRIBE_STRUCT(DirectionDiff, (), (files));

DirectionDiff diff_direction(Request& request, const DirectionDiffArguments& given) {
  const WorkPatch work(request, reviewed_place(request, given.name), given.paths);
  DirectionDiff diff;
  for (const ChangedFile& each : work.files()) {
    WorkFile file{.path = each.shown.label(), .status = each.shown.status, .binary = each.patch.binary};
    if (each.shown.renamed_from) file.from = each.shown.root + ':' + *each.shown.renamed_from;
    for (const PatchHunk& hunk : each.patch.hunks) {
      for (const std::string_view line : hunk.lines) {
        if (line.starts_with('+')) ++file.added;
        if (line.starts_with('-')) ++file.removed;
      }
    }
    if (!given.stat) file.diff = patch_of_file(each.patch, file);
    diff.files.push_back(std::move(file));
  }
  return diff;
}

std::string direction_diff_text(const DirectionDiff& diff, const DirectionDiffArguments& given) {
  std::string text;
  std::vector<Strings> rows;
  std::size_t added = 0;
  std::size_t removed = 0;
  for (const WorkFile& file : diff.files) {
    text += file.diff.value_or("");
    rows.push_back({(file.from ? quoted_path(*file.from) + " => " : "") + quoted_path(file.path),
                    file.binary ? "binary" : fmt::format("+{} -{}", file.added, file.removed)});
    added += file.added;
    removed += file.removed;
  }
  if (!given.stat) return text;
  return table(rows) + fmt::format("{} changed, +{} -{}\n", counted(diff.files.size(), "file"), added, removed);
}

struct RevertArguments : NamedDirection {
  BANYAN_POSITIONAL(std::string, path, "The file, as `direction diff` names it");
  BANYAN_OPTION(std::optional<std::int64_t>, hunk, "Only this one of its hunks, counted from 1", .minimum = 1);
  BANYAN_OPTION(std::optional<std::string>, digest, "Refuse unless its diff still has this digest");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(RevertArguments, (NamedDirection), (path, hunk, digest, sandbox));

/// Git does the writing, since the lines are as it stores them, before line ends, encodings and filters.
void revert_change(const SessionScope& session, const ChangedFile& file, std::optional<std::int64_t> hunk) {
  const Git git = without_hooks(session.git(file.directory));
  const FilePatch& patch = file.patch;
  const bool is_plain_edit = file.shown.status == ChangeStatus::modified && !patch.binary && patch.old_mode.empty();
  if (is_plain_edit || (hunk && !patch.old_mode.empty() == !patch.new_mode.empty())) {
    std::string text =
        fmt::format("--- {}\t\n+++ {}\t\n", quoted_path("a/" + patch.path), quoted_path("b/" + patch.path));
    for (std::size_t at = 0; at < patch.hunks.size(); ++at) {
      if (!hunk || std::cmp_equal(*hunk, at + 1)) text += hunk_text(patch.hunks[at]);
    }
    git.run({"apply", "--reverse", "--whitespace=nowarn", "-"}, {.input = text});
    return;
  }
  if (file.shown.status != ChangeStatus::added)
    git.run({"restore", "--source=" + file.base, "--worktree", "--",
             patch.renamed_from.empty() ? patch.path : patch.renamed_from});
  if (file.shown.status != ChangeStatus::added && patch.renamed_from.empty()) return;
  const Location added = session.boundary().locate((file.directory / patch.path).native(), Intent::rename);
  if (unlinkat(added.open_parent().get(), added.name().c_str(), 0) != 0) throw system_error("delete " + added.label());
}

struct Reverted {
  std::string path;
  std::int64_t turn = 0;
  std::string direction;
};
BOOST_DESCRIBE_STRUCT(Reverted, (), (path, turn));

std::string reverted_text(const Reverted& done, const RevertArguments& given) {
  return fmt::format("Reverted {}{}. `banyan undo -d {}` brings it back.\n",
                     given.hunk ? fmt::format("hunk {} of ", *given.hunk) : "", quoted_path(done.path),
                     shell_word(done.direction));
}

Reverted revert_in_direction(Request& request, const RevertArguments& given) {
  const ReviewedPlace place = reviewed_place(request, given.name);
  const auto working = place.session.begin_work();
  const WorkPatch work(request, place, {given.path});
  auto file = std::ranges::find(work.files(), given.path, [](const ChangedFile& each) { return each.shown.label(); });
  if (file == work.files().end() && work.files().size() == 1) file = work.files().begin();
  if (file == work.files().end()) {
    throw Error(ErrorKind::not_found, fmt::format("{} is not one changed file of {}", given.path, given.name),
                fmt::format("`banyan direction diff {} --stat` lists them.", shell_word(given.name)));
  }
  const std::string label = file->shown.label();
  if (given.digest && given.digest != file->shown.digest.value_or(""))
    throw Error(ErrorKind::refused, label + " has changed since it was shown",
                "Nothing was reverted. Look at it again.");
  if (given.hunk && std::cmp_greater(*given.hunk, file->patch.hunks.size()))
    throw Error(ErrorKind::not_found, fmt::format("{} has {}", label, counted(file->patch.hunks.size(), "hunk")));
  place.session.boundary().locate((file->directory / file->patch.path).native(), Intent::rename);

  Turn turn(place.session, {TurnKind::restore, "revert " + label});
  const Checkpoints& checkpoints = place.session.host().checkpoints;
  if (turn.id() == 0 ||
      !checkpoints.version_in(checkpoints.get(turn.first_checkpoint()), file->directory / file->patch.path)
           .is_covered())
    throw Error(ErrorKind::refused,
                fmt::format("no checkpoint can hold {}, so reverting it could not be undone", label));
  revert_change(place.session, *file, given.hunk);
  return {label, turn.finish().turn, given.name};
}

}  // namespace

Operations work_operations() {
  return {
      {.name = "direction.diff",
       .summary = "Show all of a direction's work, committed or not",
       .handler = handler_of<diff_direction, direction_diff_text>},
      {.name = "direction.revert",
       .effect = Effect::writes,
       .summary = "Take back a direction's change to one file, or one hunk of it",
       .handler = handler_of<revert_in_direction, reverted_text>},
      {.name = "review.direction",
       .door = Door::internal,
       .summary = "The lines that a direction has changed, or that are uncommitted on the mainline",
       .handler = handler_of<review_direction>},
  };
}

}  // namespace banyan
