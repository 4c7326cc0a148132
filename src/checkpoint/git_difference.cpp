#include "checkpoint/git_difference.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/git.h"
#include "git/harmless.h"
#include "git/repository.h"

namespace banyan {
namespace {

enum class GitFileRole : std::uint8_t { read_apart, passing, setting, other };

/// For a path in a git directory.
GitFileRole role_in_git(std::string_view path, bool in_linked_worktree) {
  const std::string_view first = path.substr(0, path.find('/'));
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, first) != names.end();
  };
  if (is_one_of({"HEAD", "index", "refs", "packed-refs", "reftable", "logs", "objects", "worktrees", "modules"}) ||
      is_operation_file(first, in_linked_worktree)) {
    return GitFileRole::read_apart;
  }
  if (is_one_of({"FETCH_HEAD", "ORIG_HEAD", "AUTO_MERGE", "MERGE_RR", "rr-cache", "shallow"}) || path == "info/refs" ||
      path.ends_with(".lock") || first.ends_with("_EDITMSG") || first.starts_with("gc.") || first.starts_with('.') ||
      first.starts_with("sharedindex.") || first.starts_with("index.") || first.starts_with("next-index") ||
      first.starts_with("packed-refs.") || (path.starts_with("lfs/") && !path.starts_with("lfs/objects"))) {
    return GitFileRole::passing;
  }
  return is_one_of({"config", "config.worktree", "commondir", "hooks", "info"}) ? GitFileRole::setting
                                                                                : GitFileRole::other;
}

bool is_anothers_ref(const RefChange& ref, const ComparedRepository& repository, const GitState& before,
                     const GitState& after) {
  const std::string& name = ref.name;
  if (after.files.others().wholly.contains(repository.home_of(name) / name)) return true;
  if (name == "HEAD" || name == repository.branch) return false;
  if (!repository.private_dir.empty()) {
    return is_remote_ref(name) ||
           (ref.before == value_of(before.mirrored, name) && ref.after == value_of(after.mirrored, name));
  }
  if (ref.after.empty() && after.elsewhere.contains(name)) return false;
  const bool is_checked_out = value_of(after.refs, "HEAD") == "ref: " + name;
  if (name.starts_with("refs/banyan/") || (name.starts_with("refs/heads/banyan/") && !is_checked_out)) return true;
  return (is_remote_ref(name) && !ref.after.empty()) || before.elsewhere.contains(name) ||
         after.elsewhere.contains(name);
}

/// A stash's message names the branch that it was made on.
bool is_anothers_stash(const StashEntry& entry, const GitState& state) {
  const std::string message = entry.message();
  const std::string head = message.substr(0, message.find(':'));
  return state.elsewhere.contains("refs/heads/" + head.substr(head.rfind(' ') + 1));
}

/// `git gc` also adds a tab to a line that has no message.
std::string_view without_old_id(std::string_view log_line) { return trim(log_line.substr(log_line.find(' ') + 1)); }

bool has_lost_lines(const std::string& before, const std::string& after) {
  if (after.starts_with(before)) return false;
  std::set<std::string_view> kept;
  for (const std::string_view line : split(after, '\n')) kept.insert(without_old_id(line));
  return std::ranges::any_of(split(before, '\n'), [&](auto line) { return !kept.contains(without_old_id(line)); });
}

void find_ref_changes(GitDifference& found, const ComparedRepository& repository, const GitState& before,
                      const GitState& after) {
  found.refs = all_ref_changes(before.refs, after.refs);
  std::erase_if(found.refs, [&](const RefChange& ref) {
    return !(found.replaced && ref.after.empty()) && is_anothers_ref(ref, repository, before, after);
  });
  found.stashes_added = stashes_only_in(after, before);
  found.stashes_dropped = stashes_only_in(before, after);
  std::erase_if(found.stashes_added, [&](const StashEntry& entry) {
    return after.files.others().wholly.contains(entry.id) ||
           (repository.private_dir.empty() && is_anothers_stash(entry, after));
  });
  const std::string head = value_of(after.refs, "HEAD");
  const std::string name = head.starts_with("ref: ") ? head.substr(5) : "HEAD";
  found.others_moved_head = after.files.others().wholly.contains(repository.home_of(name) / name);
}

/// A session's view carries out no others, and leaves comments as they are.
bool differs_only_in_harmless_keys(const std::string& before, const std::string& after) {
  std::vector<GitConfigEntry> earlier = parse_git_config(before);
  std::vector<GitConfigEntry> later = parse_git_config(after);
  if (earlier == later) return false;
  std::erase_if(earlier, is_harmless);
  std::erase_if(later, is_harmless);
  return earlier == later;
}

void find_file_changes(GitDifference& found, const ComparedRepository& repository, const GitState& before,
                       const GitState& after) {
  std::set<fs::path> directories{repository.git_dir};
  if (repository.leads) directories.insert(repository.refs_dir());
  for (const fs::path& directory : directories) {
    before.files.for_each_difference_from(
        after.files, directory, [&](const fs::path& path, const auto& was, const auto& is) {
          const std::string name = path.lexically_relative(directory);
          if (was.kind == EntryKind::file && name.starts_with("logs/")) {
            const std::string ref = name.substr(5);
            const bool is_own = directory == repository.home_of(ref) && after.refs.contains(ref) && !is_remote_ref(ref);
            if (is_own && has_lost_lines(before.files.text(path), after.files.text(path)))
              found.shortened_logs.push_back(path);
          }
          const GitFileRole role = role_in_git(name, directory != repository.refs_dir());
          if (role == GitFileRole::read_apart || role == GitFileRole::passing) return name.starts_with("logs");
          // All else in a direction's private directory is Banyan's copy of the repository's.
          if (directory == repository.private_dir && name != "config") return false;
          if (!is_covered(was.kind) || !is_covered(is.kind)) return false;
          const bool has_content = was.version().has_content();
          const bool is_users = repository.guarded && !found.replaced && directory != repository.private_dir &&
                                is.kind != EntryKind::absent &&
                                (name.starts_with("hooks/") ||
                                 (name.starts_with("config") && has_content &&
                                  !differs_only_in_harmless_keys(before.files.text(path), after.files.text(path))));
          if (is_users) return false;
          if (role == GitFileRole::setting && (has_content || is.version().has_content()) && was.size + is.size > 0) {
            found.settings.push_back(path);
          } else if (has_content && is.kind == EntryKind::absent) {
            found.lost_files.push_back(path);
          }
          return true;
        });
  }
}

}  // namespace

GitDifference::GitDifference(const ComparedRepository& repository, const GitState& before, const GitState& after) {
  StoredObjects objects(after.files, repository.common_dir / "objects", before.id_size, before.files);
  lost_objects = repository.leads && !objects.missing_files().empty();
  replaced =
      before.exists &&
      (!after.exists ||
       (lost_objects && std::ranges::none_of(before.refs, [&](const auto& ref) { return objects.has(ref.second); })));
  find_ref_changes(*this, repository, before, after);
  find_file_changes(*this, repository, before, after);
  operation_changed = before.operation != after.operation;
  index_rewritten = !others_moved_head && before.files.entry(repository.git_dir / "index").id !=
                                              after.files.entry(repository.git_dir / "index").id;
}

std::vector<RefChange> all_ref_changes(const Refs& before, const Refs& after) {
  std::vector<RefChange> changes;
  for (const auto& [name, value] : after) {
    if (std::string earlier = value_of(before, name); earlier != value)
      changes.push_back({name, std::move(earlier), value});
  }
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) changes.push_back({name, value, ""});
  }
  return changes;
}

std::vector<StashEntry> stashes_only_in(const GitState& holder, const GitState& other) {
  std::vector<StashEntry> only = holder.stash;
  std::erase_if(only, [&](const StashEntry& entry) { return std::ranges::count(other.stash, entry) > 0; });
  return only;
}

void describe_refs(GitChange& change, const ComparedRepository& repository, const std::vector<RefChange>& refs,
                   const std::vector<StashEntry>& added, const std::vector<StashEntry>& dropped) {
  std::ranges::copy_if(refs, std::back_inserter(change.refs),
                       [&](const RefChange& ref) { return repository.leads || ref.name == "HEAD"; });
  if (!repository.leads) return;
  const auto messages_of = [](const std::vector<StashEntry>& entries) {
    std::vector<std::string> messages;
    for (const StashEntry& entry : entries) {
      if (!entry.rest.empty()) messages.push_back(entry.message());
    }
    return messages;
  };
  change.stashes_added = messages_of(added);
  change.stashes_dropped = messages_of(dropped);
}

void describe_operation(GitChange& change, const GitState& before, const GitState& after) {
  if (before.operation == after.operation) return;
  change.operation_changed = true;
  change.operation_before = before.operation_name();
  change.operation_after = after.operation_name();
}

GitChange describe_difference(const ComparedRepository& repository, const GitState& before, const GitState& after,
                              GitDetail detail) {
  GitChange change{repository.name, repository.place};
  if (!before.exists || !after.exists) {
    change.made = after.exists && before.files.shows_nothing_at(repository.git_dir);
    change.deleted = before.exists;
    change.history_regained = after.exists && before.files.entry(repository.git_dir).kind == EntryKind::directory;
    return change;
  }
  const GitDifference found(repository, before, after);
  describe_refs(change, repository, found.refs, found.stashes_added, found.stashes_dropped);
  describe_operation(change, before, after);
  if (found.index_rewritten && (detail == GitDetail::whole || change.empty())) {
    change.staged_paths = differing_paths(before.staged(repository), after.staged(repository)).size();
  }
  for (const auto* paths : {&found.settings, &found.lost_files}) {
    for (const fs::path& path : *paths) change.files.push_back(name_in_git(repository, path));
  }
  change.history_lost = found.lost_objects || !found.shortened_logs.empty();
  return change;
}

Timestamp time_in_git(std::string_view seconds) {
  constexpr std::size_t most_digits = 12;
  return seconds.size() > most_digits ? 0 : 1000 * static_cast<Timestamp>(leading_number(seconds));
}

std::vector<NewCommit> commits_between(const CaptureSource& source, const ComparedRepository& repository,
                                       const GitState& before, const GitState& after) {
  std::set<std::string> revisions;
  for (const auto& [name, value] : after.refs) {
    const RefChange ref{name, value_of(before.refs, name), value};
    const bool is_listed = name == "HEAD" || (repository.leads && name.starts_with("refs/heads/"));
    if (is_listed && is_object_id(value) && value != ref.before && !is_anothers_ref(ref, repository, before, after)) {
      revisions.insert(value);
    }
  }
  if (revisions.empty()) return {};
  exclude_tips(revisions, before.refs);
  exclude_tips(revisions, after.refs,
               [&](const std::string& name) { return came_by_fetch(name, repository, before, after); });
  std::string& listing = source.listed_commits[{repository.place, revisions}];
  if (listing.empty())
    listing = list_revisions(source, repository, {"--max-count=1000", "--format=%H %ct %s"}, revisions).value_or("");
  StoredObjects old_objects(before.files, repository.common_dir / "objects", before.id_size, before.files);
  // Git cannot tell that one is old if what came after it has been pruned. A new loose file spares reading the packs.
  const auto is_old = [&](std::string_view id) {
    const fs::path loose = repository.common_dir / "objects" / id.substr(0, 2) / id.substr(2);
    if (after.files.entry(loose).kind == EntryKind::file) return before.files.entry(loose).kind == EntryKind::file;
    return old_objects.has(id);
  };
  std::vector<NewCommit> commits;
  for (const std::string_view line : split(listing, '\n')) {
    const std::string_view id = line.substr(0, line.find(' '));
    if (!is_object_id(id) || is_old(id)) continue;
    const std::string_view rest = trim(line.substr(id.size()));
    const std::string_view time = rest.substr(0, rest.find(' '));
    commits.push_back({std::string(id), valid_utf8(trim(rest.substr(time.size()))), time_in_git(time)});
  }
  return commits;
}

bool came_by_fetch(const std::string& name, const ComparedRepository& repository, const GitState& before,
                   const GitState& after) {
  if (!is_remote_ref(name)) return false;
  if (value_of(before.refs, name) == value_of(after.refs, name)) return true;
  const fs::path log = repository.refs_dir() / "logs" / name;
  const std::string earlier = before.files.text(log);
  const std::string later = after.files.text(log);
  return later.size() > earlier.size() && later.starts_with(earlier) &&
         later.find("by push\n", earlier.size()) == std::string::npos;
}

bool same_git_files(const ComparedRepository& repository, const StoredGit& one, const StoredGit& other) {
  return std::ranges::all_of(
      std::array{&repository.git_dir, &repository.common_dir, &repository.refs_dir()},
      [&](const fs::path* directory) { return one.entry(*directory).id == other.entry(*directory).id; });
}

std::string name_in_git(const ComparedRepository& repository, const fs::path& path) {
  return path.lexically_relative(is_within(path, repository.git_dir) ? repository.git_dir : repository.refs_dir());
}

std::optional<std::string> list_revisions(const CaptureSource& source, const ComparedRepository& repository,
                                          std::vector<std::string> options,
                                          const std::set<std::string>& revisions) try {
  options.insert(options.begin(), {"--no-replace-objects", "rev-list", "--ignore-missing"});
  options.emplace_back("--stdin");
  const RunOptions run{.input = fmt::format("{}\n", fmt::join(revisions, "\n"))};
  // A partial clone would otherwise ask its remote for what has gone.
  const Environment offline{{"GIT_ALLOW_PROTOCOL", "none"}};
  return source.git(repository.place).with(offline).run(options, run);
} catch (const Error&) {
  return std::nullopt;
}

void exclude_tips(std::set<std::string>& revisions, const Refs& refs,
                  const std::function<bool(const std::string& name)>& wanted) {
  for (const auto& [name, value] : refs) {
    if (is_object_id(value) && (!wanted || wanted(name))) revisions.insert('^' + value);
  }
}

}  // namespace banyan
