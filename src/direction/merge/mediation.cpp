#include "direction/merge/mediation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/markdown.h"
#include "base/text.h"
#include "direction/merge/staging.h"

namespace banyan {
namespace {

constexpr std::size_t briefed_log_bytes = 12'000;

/// Others' text, in which nothing is then taken for a mention.
std::string fenced_for_brief(std::string_view text) {
  return fmt::format("{0}\n{1}\n{0}\n", fence_for(text), trim(text));
}

std::string commits_for_brief(const Git& git, const std::string& tip, const std::string& other) {
  const std::string log = git.run({"log", "--no-color", "--no-show-signature", "--no-merges", "--max-count=50",
                                   "--format=%h %an: %s%n%w(0,4,4)%b", tip, "^" + other, "--"});
  std::string text;
  for (const std::string_view line : split(utf8_prefix(log, briefed_log_bytes), '\n')) {
    if (!trim(line).empty()) text += fmt::format("{}\n", line);
  }
  if (log.size() > briefed_log_bytes) text += "(cut short: see git log)\n";
  return fenced_for_brief(text.empty() ? "(none)" : text);
}

/// How often each line that looks like a conflict marker occurs.
std::map<std::string, int> marker_lines(const std::optional<std::string>& content) {
  std::map<std::string, int> lines;
  if (!content) return lines;
  for (const std::string_view line : split(without_bom(*content), '\n')) {
    if (line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>") || line.starts_with("|||||||") ||
        (line.starts_with('=') && trim(line) == "=======")) {
      ++lines[std::string(trim(line))];
    }
  }
  return lines;
}

/// A file may hold such lines by right, as a test of a merge tool does.
bool has_new_markers(const Git& git, const GitEntry& entry, const std::vector<GitEntry>& sides) {
  std::map<std::string, int> lines = marker_lines(content_of(git, entry));
  if (lines.empty()) return false;
  for (const GitEntry& side : sides) {
    for (const auto& [line, count] : marker_lines(content_of(git, side))) lines[line] -= count;
  }
  return std::ranges::any_of(lines, [](const auto& line) { return line.second > 0; });
}

/// After `git merge --abort`, `reset` or `stash` the files are free of markers, and of one side's work.
void require_merge_kept(const Git& git, const MergeStep& step) {
  if (fs::exists(step.worktree.git_dir / "MERGE_HEAD")) return;
  const std::string head = git.head_commit().value_or(step.head);
  if (head != step.head && is_ancestor(git, step.mainline_from, head)) return;
  throw Error(ErrorKind::failed, "the mediator gave up the merge in " + step.worktree.name);
}

}  // namespace

std::string mediator_brief(const MergeHost& host, const MergePlan& plan, const std::string& ledgers) {
  const Direction& direction = host.direction;
  std::string brief = fmt::format(
      "You are the mediator of a merge between the direction \"{}\", a line of work, and the mainline. Both changed "
      "the same places. Resolve each conflict so that what both sides meant to do survives, in all repositories "
      "together.\n\nThe direction's goal:\n{}",
      direction.name, fenced_for_brief(direction.goal.empty() ? "(none was given)" : direction.goal));
  if (!ledgers.empty()) brief += "\nIts ledgers:\n" + fenced_for_brief(ledgers);
  for (const RepositoryMerge& merge : plan.repositories) {
    const MergeStep& step = merge.step;
    if (!merge.needed) continue;
    const Git git = host.inside.git(step.worktree.path);
    brief += fmt::format("\n## {}, at {}\n\n", step.worktree.name, step.worktree.path.string());
    if (merge.trial.clean) {
      brief += "No conflicts.\n";
    } else {
      brief += fmt::format("Conflicted files:\n{}\nGit's report, in which {} is the direction and {} the mainline:\n{}",
                           fenced_for_brief(join(merge.trial.conflicted_paths(), "\n")), merge.work.commit,
                           step.mainline_from, fenced_for_brief(utf8_prefix(merge.trial.messages, briefed_log_bytes)));
    }
    brief += "\nThe direction's commits:\n" + commits_for_brief(git, step.head, step.mainline_from);
    if (!merge.work.files.empty())
      brief += "Its uncommitted work is in:\n" + fenced_for_brief(some_paths(merge.work.files));
    brief += "\nThe mainline's commits:\n" + commits_for_brief(git, step.mainline_from, step.head);
  }
  return valid_utf8(brief) + "\n## Rules\n\n- Edit the conflicted files until no marker is left. Between markers " +
         (plan.kind == MergeKind::merge ? "the mainline comes first (ours, stage 2) and the direction"
                                        : "the direction comes first (ours, stage 2) and the mainline") +
         " second (theirs, stage 3).\n"
         "- A binary file, or one that a side deleted, has no markers: put the right version in place and `git add` "
         "it, or `git rm` it.\n"
         "- Change other files only where the merged code needs it. Each such change is reported to the user.\n"
         "- Do not commit, abort, reset, stash or switch branches. Banyan checks the files and commits them.\n"
         "- Nobody can answer a question. If the two sides cannot be reconciled, leave the markers and say why.\n";
}

void require_mediable(const MergePlan& plan) {
  for (const RepositoryMerge& merge : plan.repositories) {
    if (!merge.trial.clean && merge.trial.conflicts.empty()) {
      throw Error(ErrorKind::refused, "no single file holds the conflict: " + std::string(trim(merge.trial.messages)));
    }
    for (const Conflict& conflict : merge.trial.conflicts) {
      if (std::ranges::none_of(conflict.stages, &GitEntry::is_submodule)) continue;
      throw Error(ErrorKind::refused, "a mediator cannot choose the commit of the submodule " + conflict.path);
    }
  }
}

void accept_mediation(const MergeHost& host, RepositoryMerge& merge) {
  MergeStep& step = merge.step;
  const Git git = host.inside.git(step.worktree.path);
  require_merge_kept(git, step);
  std::map<std::string, GitEntry> changed;
  std::vector<std::string> marked;
  const std::vector<std::string> conflicted = merge.trial.conflicted_paths();
  for (const TreeChange& change : changes_since_staging(host, step)) {
    changed[change.path] = change.after;
    if (std::ranges::find(conflicted, change.path) != conflicted.end()) continue;
    merge.mediator_changes.push_back(change.path);
    if (has_new_markers(git, change.after, {change.before})) marked.push_back(change.path);
  }

  const std::string listing = git.run({"ls-files", "--unmerged", "-z"});
  std::set<std::string, std::less<>> unmerged;
  for (const std::string_view line : split(listing, '\0')) unmerged.emplace(line.substr(line.find('\t') + 1));
  std::vector<std::string> undecided;
  for (const Conflict& conflict : merge.trial.conflicts) {
    const auto edit = changed.find(conflict.path);
    const GitEntry entry = edit != changed.end() ? edit->second : tree_entry(git, step.merged_tree, conflict.path);
    if (has_new_markers(git, entry, {conflict.stages[1], conflict.stages[2]})) marked.push_back(conflict.path);
    if (edit == changed.end() && unmerged.contains(conflict.path)) undecided.push_back(conflict.path);
  }
  if (!marked.empty() || !undecided.empty()) {
    throw Error(ErrorKind::failed,
                fmt::format("the mediator left {} in {}: {}", marked.empty() ? "unmerged files" : "conflict markers",
                            step.worktree.name, some_paths(marked.empty() ? undecided : marked)));
  }
  step.merged_tree = StoredTrees(git).with(step.merged_tree, changed);
}

}  // namespace banyan
