#include "checkpoint/git_state.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "git/config.h"
#include "git/repository.h"

namespace banyan {
namespace {

/// One git directory's refs, with HEAD and the stash among them.
ReftableContents refs_in(const StoredGit& files, const fs::path& directory) {
  if (!files.text(directory / "reftable/tables.list").empty()) {
    ReftableContents found = reftables_in(files, directory);
    // ORIG_HEAD and its like are there too.
    std::erase_if(found.refs, [](const auto& ref) { return ref.first != "HEAD" && !is_ref_name(ref.first); });
    return found;
  }
  ReftableContents found{parse_refs(files.text(directory / "packed-refs"))};
  const auto add_loose = [&](const std::string& name) {
    const std::string value(trim(files.text(directory / name)));
    // Git does not look past a broken one.
    set_ref(found.refs, name, is_ref_value(value) ? value : "");
  };
  add_loose("HEAD");
  files.for_each_beneath(directory / "refs", [&](const fs::path& path, const StoredEntry& entry) {
    const std::string name = path.native().substr(directory.native().size() + 1);
    if (entry.kind == EntryKind::file && is_ref_name(name)) add_loose(name);
    return true;
  });
  const std::string log = files.text(directory / "logs/refs/stash");
  for (const std::string_view line : split(log, '\n')) found.stash_log.emplace_back(line);
  return found;
}

std::vector<StashEntry> stash_in(const ReftableContents& contents) {
  const std::string top = value_of(contents.refs, "refs/stash");
  std::vector<StashEntry> stash;
  if (!is_object_id(top)) return stash;
  for (const std::string& line : contents.stash_log) {
    if (line.size() < 2 * (top.size() + 1)) continue;
    stash.push_back({line.substr(top.size() + 1, top.size()), line.substr(2 * (top.size() + 1))});
  }
  std::erase_if(stash, [](const StashEntry& entry) { return !is_object_id(entry.id); });
  if (stash.empty() || stash.back().id != top) stash.push_back({top, ""});
  return stash;
}

std::string head_in(const StoredGit& files, const fs::path& git_dir) {
  if (files.entry(git_dir / "reftable").kind == EntryKind::directory)
    return value_of(refs_in(files, git_dir).refs, "HEAD");
  std::string head(trim(files.text(git_dir / "HEAD")));
  return is_ref_value(head) ? head : "";
}

/// With the one that a rebase will move when it ends.
std::vector<std::string> branches_at_work(const StoredGit& files, const fs::path& git_dir) {
  const std::string head = head_in(files, git_dir);
  return {head.starts_with("ref: ") ? head.substr(5) : "",
          std::string(trim(files.text(git_dir / "rebase-merge/head-name"))),
          std::string(trim(files.text(git_dir / "rebase-apply/head-name")))};
}

std::set<std::string> branches_elsewhere(const StoredGit& files, const ComparedRepository& repository,
                                         std::string_view config) {
  std::vector<fs::path> git_dirs;
  if (std::ranges::count(parse_git_config(config), GitConfigEntry{"core.bare", "true"}) == 0) {
    git_dirs.push_back(repository.common_dir);
  }
  files.for_each_beneath(repository.common_dir / "worktrees", [&](const fs::path& path, const StoredEntry&) {
    git_dirs.push_back(path);
    return false;
  });
  std::set<std::string> branches;
  for (const fs::path& git_dir : git_dirs) {
    if (repository.own_git_dirs.contains(git_dir)) continue;
    for (std::string& branch : branches_at_work(files, git_dir)) branches.insert(std::move(branch));
  }
  return branches;
}

}  // namespace

ReftableContents reftables_in(const StoredGit& files, const fs::path& directory) try {
  const std::string list = files.text(directory / "reftable/tables.list");
  std::vector<std::string> tables;
  for (const std::string_view name : split(list, '\n')) tables.push_back(files.text(directory / "reftable" / name));
  return parse_reftables(tables);
} catch (const Error&) {
  return {};  // git finds no refs there either
}

const fs::path& ComparedRepository::home_of(const std::string& ref) const {
  if (ref == "HEAD") return git_dir;
  return ref == branch ? common_dir : refs_dir();
}

std::vector<ComparedRepository> repositories_of(const std::vector<const Checkpoint*>& checkpoints) {
  std::vector<ComparedRepository> all;
  if (!std::ranges::all_of(checkpoints, &Checkpoint::holds_all)) return all;
  std::set<fs::path> git_dirs;
  for (const Checkpoint* checkpoint : checkpoints) {
    for (const CapturedRepository& repository : checkpoint->repositories) {
      if (git_dirs.insert(repository.git_dir).second) all.push_back({repository});
    }
  }
  for (auto repository = all.begin(); repository != all.end(); ++repository) {
    repository->own_git_dirs = git_dirs;
    repository->leads =
        git_dirs.contains(repository->common_dir)
            ? repository->git_dir == repository->common_dir
            : std::ranges::find(all, repository->common_dir, &CapturedRepository::common_dir) == repository;
  }
  return all;
}

GitState::GitState(const StoredGit& stored, const ComparedRepository& repository) : files(stored) {
  const std::string config = files.text(repository.common_dir / "config");
  id_size = object_id_size(config);
  in_reftable = files.entry(repository.common_dir / "reftable").kind == EntryKind::directory;
  elsewhere = branches_elsewhere(files, repository, config);

  ReftableContents contents = refs_in(files, repository.refs_dir());
  stash = stash_in(contents);
  refs = std::move(contents.refs);
  if (!repository.private_dir.empty()) {
    mirrored = refs_in(files, repository.common_dir).refs;
    set_ref(refs, repository.branch, value_of(mirrored, repository.branch));
  }
  set_ref(refs, "refs/stash", "");
  set_ref(refs, "HEAD", head_in(files, repository.git_dir));
  exists = refs.contains("HEAD") && files.entry(repository.git_dir / "HEAD").kind != EntryKind::absent;

  files.for_each_beneath(repository.git_dir, [&](const fs::path& path, const StoredEntry& entry) {
    const bool belongs = path.parent_path() != repository.git_dir ||
                         is_operation_file(entry.name, repository.git_dir != repository.common_dir);
    // Git makes and leaves the folders for a worktree's own refs as it pleases.
    const bool is_idle = entry.kind == EntryKind::directory && is_within(path, repository.git_dir / "refs");
    if (belongs && !is_idle && is_covered(entry.kind)) operation[path] = entry.version();
    return belongs && entry.name != "heads";
  });
}

std::string GitState::head_commit() const { return resolved(refs, "HEAD"); }

std::optional<IndexEntries> GitState::index(const ComparedRepository& repository) const {
  const auto read = [&](const std::string& name) { return files.text(repository.git_dir / name); };
  const std::string bytes = read("index");
  try {
    return parse_index(bytes, id_size, read);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string GitState::operation_name() const {
  static constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"rebase-merge", "rebase"},
      {"rebase-apply", "rebase"},
      {"MERGE_HEAD", "merge"},
      {"CHERRY_PICK_HEAD", "cherry-pick"},
      {"REVERT_HEAD", "revert"},
      {"BISECT_LOG", "bisection"},
  });
  for (const auto& known : names) {
    const auto is_it = [&](const auto& file) { return file.first.filename() == known.first; };
    if (std::ranges::any_of(operation, is_it)) return std::string(known.second);
  }
  return {};
}

std::string resolved(const Refs& refs, const std::string& name) {
  constexpr int deepest_symbolic_ref = 5;
  std::string value = value_of(refs, name);
  for (int depth = 0; depth < deepest_symbolic_ref && value.starts_with("ref: "); ++depth) {
    value = value_of(refs, value.substr(5));
  }
  return is_object_id(value) ? value : "";
}

bool is_remote_ref(std::string_view name) {
  return name.starts_with("refs/remotes/") || name.starts_with("refs/prefetch/");
}

bool is_operation_file(std::string_view name, bool in_linked_worktree) {
  if (name.ends_with(".lock") || name == "FETCH_HEAD" || name == "ORIG_HEAD" || name == "MERGE_RR") return false;
  return name.ends_with("_HEAD") || name.starts_with("MERGE_") || name.starts_with("BISECT_") ||
         name.starts_with("NOTES_MERGE_") || name.starts_with("rebase-") || name == "sequencer" ||
         name == "SQUASH_MSG" || (name == "refs" && in_linked_worktree);
}

}  // namespace banyan
