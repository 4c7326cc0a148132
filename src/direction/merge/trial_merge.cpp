#include "direction/merge/trial_merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "direction/ignored_files.h"
#include "direction/note_files.h"

namespace banyan {
namespace {

constexpr int squash_search_limit = 20;

/// Gives each file that has a note the note of `head`, so that only the user's own text differs.
void leave_notes_out(const Git& git, const Worktree& worktree, const std::string& head, GitEntries& entries) {
  for (auto& [path, entry] : entries) {
    const FileContent content = read_noted_file(worktree.path, path);
    if (!content) continue;
    const GitEntry committed = tree_entry(git, head, path);
    const FileContent own = renoted(content, note_in(content_of(git, committed)));
    entry = own ? GitEntry{committed.is_file() ? committed.mode : "100644",
                           git_line(git, {"hash-object", "-w", "--stdin", "--path=" + path}, *own)}
                : GitEntry{};
  }
}

TrialMerge merge_trees(const Git& git, const std::string& ours, const std::string& theirs,
                       const fs::path& place = ".") {
  const ProcessResult result = git.try_run({"-C", place, "merge-tree", "--write-tree", "-z", ours, theirs});
  const auto records = split(result.out, '\0');
  if (result.status != 1 || records.empty()) git.require_success(result, {});
  TrialMerge trial{.tree = std::string(trim(records.at(0))), .clean = result.status == 0};
  std::size_t at = 1;
  for (; at < records.size() && !records[at].empty(); ++at) {
    const std::size_t tab = records[at].find('\t');
    const auto fields = split(records[at].substr(0, tab), ' ');
    const std::string path(records[at].substr(tab + 1));
    if (trial.conflicts.empty() || trial.conflicts.back().path != path) trial.conflicts.push_back({path});
    trial.conflicts.back().stages.at(static_cast<std::size_t>(fields.at(2).at(0) - '1')) = {std::string(fields[0]),
                                                                                            std::string(fields[1])};
  }
  // A message ends in a line end; the paths and the type before it do not.
  for (; at < records.size(); ++at) {
    if (records[at].ends_with('\n') && !records[at].starts_with("Auto-merging ")) trial.messages += records[at];
  }
  return trial;
}

/// Git takes the drivers from the attribute files of the work tree that it runs in. If the direction's are not the
/// target's, it runs in a stand-in that has the target's, and links to the rest for a driver that is a script there.
TrialMerge merge_into_target(const Git& git, const Worktree& worktree, const std::string& work,
                             const std::string& target) {
  const auto is_attribute_file = [](std::string_view path) { return fs::path(path).filename() == ".gitattributes"; };
  if (std::ranges::none_of(paths_of(tree_changes(git, work, target)), is_attribute_file)) {
    return merge_trees(git, target, work);
  }
  const ScratchIndex index(git, worktree.git_dir, target);
  const std::string listing = index.git().run({"ls-files", "-z"});
  std::vector<std::string> files;
  for (const std::string_view path : split(listing, '\0')) {
    // Beyond a sparse checkout nothing has two sides, and a partial clone lacks the file.
    if (is_attribute_file(path) && entry_exists((worktree.path / path).parent_path())) files.emplace_back(path);
  }
  const fs::path stand_in = index.file().string() + "-tree";
  const ScopeExit clean_up([&] {
    std::error_code stays;
    fs::remove_all(stand_in, stays);
  });
  fs::create_directory(stand_in);
  index.git().run({"checkout-index", "-z", "--stdin", "--prefix=" + (stand_in / "").string()},
                  {.input = nul_separated(files)});
  for (const auto& entry : fs::directory_iterator(worktree.path)) {
    const fs::path name = entry.path().filename();
    if (name != ".git" && name != ".gitattributes") put_link(stand_in, name, entry.path());
  }
  return merge_trees(git.with({{"GIT_DIR", worktree.git_dir}, {"GIT_WORK_TREE", stand_in}}), target, work, stand_in);
}

/// The entry that settles a conflict which lies only in the note.
std::optional<GitEntry> merge_around_note(const Git& git, const Conflict& conflict, Receiver receiver) {
  if (!may_hold_note(conflict.path)) return std::nullopt;
  std::array<FileContent, 3> contents;
  for (std::size_t stage = 0; stage < contents.size(); ++stage) {
    const GitEntry& entry = conflict.stages.at(stage);
    if (entry.exists() && !entry.is_file()) return std::nullopt;
    contents.at(stage) = content_of(git, entry);
  }
  if (note_in(contents[1]).empty() && note_in(contents[2]).empty()) return std::nullopt;

  const auto store = [&](const std::string& text) { return git_line(git, {"hash-object", "-w", "--stdin"}, text); };
  const auto commit_without_note = [&](const FileContent& content, const std::vector<std::string>& parents) {
    const FileContent own = renoted(content, "");
    const std::string listing = own ? fmt::format("100644 blob {}\tfile\n", store(*own)) : "";
    return temporary_commit(git, git_line(git, {"mktree"}, listing), parents);
  };
  const std::string base = commit_without_note(contents[0], {});
  const TrialMerge trial =
      merge_trees(git, commit_without_note(contents[1], {base}), commit_without_note(contents[2], {base}));
  if (!trial.clean) return std::nullopt;
  const FileContent merged = renoted(content_of(git, tree_entry(git, trial.tree, "file")),
                                     note_in(contents.at(receiver == Receiver::target ? 1 : 2)));
  return merged ? GitEntry{"100644", store(*merged)} : GitEntry{};
}

}  // namespace

WorkSnapshot snapshot_work(const Git& git, const Worktree& worktree) {
  return snapshot_work(git, worktree, read_status(git));
}

WorkSnapshot snapshot_work(const Git& git, const Worktree& worktree, const RepositoryStatus& status) {
  if (status.head.empty()) {
    throw Error(ErrorKind::refused, worktree.name + " is on a branch without commits in this direction",
                fmt::format("Run `git switch {}` there.", worktree.branch));
  }
  WorkSnapshot snapshot{.head = status.head, .tree = tree_of(git, status.head), .commit = status.head};
  std::map<std::string, GitEntry> removed;
  std::vector<std::string> present;
  const std::set<std::string> carried = carried_files(worktree);
  for (const StatusEntry& entry : status.entries) {
    if (entry.unstaged == FileState::untracked && carried.contains(entry.path)) continue;
    if (entry.staged == FileState::renamed || entry.unstaged == FileState::renamed) removed[entry.original_path] = {};
    if (entry.path.ends_with('/')) {
      snapshot.left_out.push_back(entry.path);
    } else if (entry.staged == FileState::deleted || entry.unstaged == FileState::deleted) {
      removed[entry.path] = {};
    } else {
      present.push_back(entry.path);
      if (fs::is_directory(fs::symlink_status(worktree.path / entry.path)) &&
          !git.run({"-C", entry.path, "status", "--porcelain", "--", "."}).empty()) {
        snapshot.left_out.push_back(entry.path + "/");
      }
    }
  }
  if (removed.empty() && present.empty()) return snapshot;

  GitEntries entries = entries_of_files(git, worktree.git_dir, snapshot.tree, present);
  leave_notes_out(git, worktree, snapshot.head, entries);
  entries.merge(removed);
  const std::string committed_tree = std::exchange(snapshot.tree, StoredTrees(git).with(snapshot.tree, entries));
  snapshot.files = paths_of(tree_changes(git, committed_tree, snapshot.tree));
  if (!snapshot.files.empty()) snapshot.commit = temporary_commit(git, snapshot.tree, {snapshot.head});
  return snapshot;
}

std::vector<std::string> TrialMerge::conflicted_paths() const {
  std::vector<std::string> paths;
  paths.reserve(conflicts.size());
  for (const Conflict& conflict : conflicts) paths.push_back(conflict.path);
  return paths;
}

TrialMerge try_merge(const Git& git, const Worktree& worktree, const std::string& work, const std::string& target,
                     Receiver receiver) {
  if (is_ancestor(git, target, work)) return {.tree = tree_of(git, work)};
  TrialMerge trial =
      receiver == Receiver::work ? merge_trees(git, work, target) : merge_into_target(git, worktree, work, target);
  std::map<std::string, GitEntry> settled;
  for (const Conflict& conflict : trial.conflicts) {
    if (const auto entry = merge_around_note(git, conflict, receiver)) settled[conflict.path] = *entry;
  }
  if (settled.empty()) return trial;
  trial.tree = StoredTrees(git).with(trial.tree, settled);
  std::erase_if(trial.conflicts, [&](const Conflict& conflict) { return settled.contains(conflict.path); });
  trial.clean = trial.conflicts.empty();
  return trial;
}

bool is_merged_into(const Git& git, const Worktree& worktree, const std::string& commit, const std::string& target) {
  if (is_ancestor(git, commit, target)) return true;
  const auto adds_nothing_to = [&](const TrialMerge& trial, const std::string& other) {
    return trial.clean && trial.tree == tree_of(git, other);
  };
  const TrialMerge trial = try_merge(git, worktree, commit, target);
  if (trial.clean || trial.conflicts.empty()) return adds_nothing_to(trial, target);
  // The squash would be one of the commits that changed a file which now conflicts.
  const std::string candidates = git.run({"rev-list", fmt::format("--max-count={}", squash_search_limit), target,
                                          "^" + commit, "--", trial.conflicts.front().path});
  return std::ranges::any_of(split(candidates, '\n'), [&](std::string_view line) {
    const std::string earlier(line);
    return adds_nothing_to(try_merge(git, worktree, commit, earlier), earlier);
  });
}

}  // namespace banyan
