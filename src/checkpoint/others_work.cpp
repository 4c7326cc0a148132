#include "checkpoint/others_work.h"

#include <algorithm>

#include "checkpoint/git_difference.h"
#include "os/file_times.h"

namespace banyan {

void find_others_work(const ObjectStore& objects, const CaptureSource& source, const Transition& stretch,
                      const OwnTime& is_own_time, OthersWork& found) {
  const auto is_others_file = [&](const fs::path& file) {
    const auto status = try_followed_status(file);
    return status && !is_own_time(status->modified_ns / 1'000'000);
  };
  TreeReader trees(objects);
  const StoredGit earlier(trees, stretch.from);
  const StoredGit later(trees, stretch.to);
  for (const ComparedRepository& repository : repositories_of({&stretch.to, &stretch.from})) {
    if (same_git_files(repository, earlier, later)) continue;
    const GitState before(earlier, repository);
    const GitState after(later, repository);
    if (!before.exists || !after.exists) continue;
    const auto is_others_object = [&](const std::string& id) {
      return is_others_file(repository.common_dir / "objects" / id.substr(0, 2) / id.substr(2));
    };
    const GitDifference difference(repository, before, after);
    for (const StashEntry& entry : difference.stashes_added) {
      if (is_others_object(entry.id)) found.wholly.insert(entry.id);
    }
    const auto commits =
        difference.refs.empty() ? std::vector<NewCommit>() : commits_between(source, repository, before, after);
    const auto others = std::ranges::count_if(commits, is_others_object, &NewCommit::id);
    for (const RefChange& ref : difference.refs) {
      if (ref.after.empty()) continue;
      const fs::path file = repository.home_of(ref.name) / ref.name;
      const bool has_commits = others > 0 && (ref.name == "HEAD" || ref.name.starts_with("refs/heads/"));
      const bool is_last_written_by_another = is_others_file(file);
      if (has_commits) {
        (others == std::ssize(commits) && is_last_written_by_another ? found.wholly : found.partly).insert(file);
      } else if (ref.before.empty() && is_last_written_by_another) {
        found.wholly.insert(file);
      }
    }
  }
}

}  // namespace banyan
