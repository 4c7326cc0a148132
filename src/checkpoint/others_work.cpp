#include "checkpoint/others_work.h"

#include <algorithm>

#include "base/text.h"
#include "checkpoint/git_difference.h"
#include "os/file_times.h"

namespace banyan {
namespace {

/// 0 if the log has none.
Timestamp time_of_last_entry(std::string_view log) {
  if (trim(log).empty()) return 0;
  const std::string_view line = split(log, '\n').back();
  const auto words = split(line.substr(0, line.find('\t')), ' ');
  return words.size() < 2 ? 0 : time_in_git(words[words.size() - 2]);
}

Timestamp time_of_last_move(const GitState& state, const fs::path& home, const std::string& ref) {
  return time_of_last_entry(state.in_reftable ? log_in_reftable(reftables_in(state.files, home), ref)
                                              : state.files.text(home / "logs" / ref));
}

}  // namespace

void find_others_work(const ObjectStore& objects, const CaptureSource& source, const Transition& stretch,
                      const OwnTime& is_own_time, OthersWork& found) {
  const auto is_others_file = [&](const fs::path& file, const std::function<Timestamp()>& stated) {
    if (const auto status = try_followed_status(file))
      return !is_own_time(status->modified_ns / 1'000'000, status->modified_ns / 1'000'000);
    const Timestamp second = stated();
    // One that states no time within the stretch may have been made at any.
    if (second + 999 < stretch.from.created_at || second > now()) return !is_own_time(stretch.from.created_at, now());
    return !is_own_time(second, second + 999);
  };
  TreeReader trees(objects);
  const StoredGit earlier(trees, stretch.from);
  const StoredGit later(trees, stretch.to);
  for (const ComparedRepository& repository : repositories_of({&stretch.to, &stretch.from})) {
    if (same_git_files(repository, earlier, later)) continue;
    const GitState before(earlier, repository);
    const GitState after(later, repository);
    if (!before.exists || !after.exists) continue;
    const auto is_others_object = [&](const std::string& id, Timestamp stated) {
      return is_others_file(repository.common_dir / "objects" / id.substr(0, 2) / id.substr(2), [&] { return stated; });
    };
    const GitDifference difference(repository, before, after);
    for (const StashEntry& entry : difference.stashes_added) {
      if (is_others_object(entry.id, time_of_last_entry(entry.rest))) found.wholly.insert(entry.id);
    }
    const auto commits =
        difference.refs.empty() ? std::vector<NewCommit>() : commits_between(source, repository, before, after);
    const auto others = std::ranges::count_if(
        commits, [&](const NewCommit& commit) { return is_others_object(commit.id, commit.committed_at); });
    for (const RefChange& ref : difference.refs) {
      if (ref.after.empty()) continue;
      const fs::path file = repository.home_of(ref.name) / ref.name;
      const bool has_commits = others > 0 && (ref.name == "HEAD" || ref.name.starts_with("refs/heads/"));
      const bool is_last_written_by_another =
          is_others_file(file, [&] { return time_of_last_move(after, repository.home_of(ref.name), ref.name); });
      if (has_commits) {
        (others == std::ssize(commits) && is_last_written_by_another ? found.wholly : found.partly).insert(file);
      } else if (ref.before.empty() && is_last_written_by_another) {
        found.wholly.insert(file);
      }
    }
  }
}

}  // namespace banyan
