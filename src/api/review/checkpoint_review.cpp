#include "api/review/checkpoint_review.h"

#include <fmt/format.h>

#include <set>

#include "turn/change_summary.h"
#include "turn/checkpoint_patch.h"
#include "turn/move_sources.h"
#include "turn/turn_stretches.h"

namespace banyan {
namespace {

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

}  // namespace

Review review_of(const SessionScope& session, const std::vector<Transition>& stretches,
                 const std::function<bool(const std::string& label)>& is_wanted, const std::stop_token& stop,
                 bool whole) {
  Checkpoints& checkpoints = session.host().checkpoints;
  auto changes = changes_in(checkpoints, stretches);
  if (is_wanted)
    std::erase_if(changes, [&](const FileChange& each) { return !is_wanted(each.root + ':' + each.path); });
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
  const auto patches = patches_for(session, compared, true, stop);
  Review review;
  if (whole) review.most_lines_of_a_file = SIZE_MAX;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Patch patch = parse_patch(patches[i]);
    patch.files.resize(1);
    if (patch.files.front().binary) files[i].omitted = "binary";
    review.add(files[i], patch.files.front().hunks);
  }
  review.git = git_changes_in(checkpoints, stretches);
  return review;
}

}  // namespace banyan
