#include "checkpoint/root_capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "base/ids.h"
#include "base/parallel.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t most_named_as_left_out = 5;
constexpr std::uint64_t cost_of_opening = 16'000;  // in bytes that could be hashed meanwhile
constexpr std::uint64_t cost_worth_stamping = 8'000'000;

std::uint64_t cost_of_all(const Survey& survey) {
  std::uint64_t cost = survey.held_cost;
  for (const UnreadEntry& unread : survey.unread) cost += unread.entry->cost();
  return cost;
}

/// Files that were held come first, so that a flood of new ones does not push the user's work out.
void keep_within_cap(Survey& survey) {
  if (cost_of_all(survey) <= survey.source.limits.one_root) return;
  std::ranges::stable_sort(survey.unread, {},
                           [](const UnreadEntry& unread) { return std::pair(!unread.was_held, unread.entry->cost()); });
  std::uint64_t cost = survey.held_cost;
  for (const UnreadEntry& unread : survey.unread) {
    SurveyedEntry& entry = *unread.entry;
    if (entry.counts && cost + entry.cost() > survey.source.limits.one_root) {
      entry.leave_out_as_too_large(entry.node->status);
    } else {
      cost += entry.cost();
    }
  }
  std::erase_if(survey.unread, [](const UnreadEntry& unread) { return unread.entry->is_left_out(); });
}

void store_link(SurveyedEntry& entry, const Fd& root, const fs::path& path, ObjectBatch& batch) {
  const Fd parent = try_open_beneath(root, path.parent_path(), OpenAs::directory);
  const auto target = parent ? try_read_link(parent, path.filename()) : std::nullopt;
  if (!target) {
    entry.kind = errno == ENOENT ? EntryKind::absent : EntryKind::unreadable;
    return;
  }
  entry.size = target->size();
  entry.id = batch.add(*target);
}

void store_file(SurveyedEntry& entry, const Survey& survey, const std::string& path, ObjectBatch& batch) {
  const Fd file = try_open_beneath(survey.root_handle, path, OpenAs::input);
  entry.kind = !file && errno == ENOENT ? EntryKind::absent : EntryKind::unreadable;
  // A file that is being written gets a few chances to hold still.
  for (int attempt = 0; file && attempt < 3; ++attempt) {
    const FileStatus status = status_of(file);
    if (status.type != FileType::file) return;
    if (status.size > survey.source.limits.one_file) {
      entry.leave_out_as_too_large(status);
      return;
    }
    const bool settled = has_settled(status);
    const auto id = batch.add_file(file, status.size);
    if (!id) continue;
    entry.kind = EntryKind::file;
    entry.mode = status.mode;
    entry.size = status.size;
    entry.id = *id;
    if (!same_status(status, status_of(file))) continue;
    if (settled) entry.stamp = stamp_of(status);
    return;
  }
}

void store_unread(const Survey& survey, ObjectBatch& batch) {
  constexpr std::size_t run = 16;  // neighbours mostly lie together in a pack too
  in_parallel((survey.unread.size() + run - 1) / run, [&](const NextJob& next) {
    while (const auto job = next()) {
      for (std::size_t i = *job * run; i < std::min((*job + 1) * run, survey.unread.size()); ++i) {
        const UnreadEntry& unread = survey.unread[i];
        unread.entry->stamp = {};
        if (unread.entry->kind == EntryKind::link) {
          store_link(*unread.entry, survey.root_handle, unread.path, batch);
        } else {
          store_file(*unread.entry, survey, unread.path, batch);
        }
      }
    }
  });
}

ObjectId store_directory(SurveyedDirectory& directory, ObjectBatch& batch) {
  if (directory.tree) return *directory.tree;
  StoredEntries stored;
  stored.reserve(directory.entries.size());
  for (SurveyedEntry& entry : directory.entries) {
    if (entry.directory) {
      entry.id = store_directory(*entry.directory, batch);
      directory.cost += entry.directory->cost;
      directory.left_out += entry.directory->left_out;
      directory.has_ignored |= entry.directory->has_ignored;
      directory.provisional |= entry.directory->provisional || entry.node->ignored;
    }
    if (entry.has_content()) directory.cost += entry.cost();
    if (entry.is_left_out()) ++directory.left_out;
    directory.has_ignored |= entry.node->ignored;
    directory.provisional |= entry.is_left_out() || entry.kind == EntryKind::absent;
    if (entry.kind != EntryKind::absent)
      stored.push_back({entry.node->name, entry.kind, entry.mode, entry.size, entry.id});
  }
  directory.tree = batch.add(pack_tree(stored));
  return *directory.tree;
}

void gather_stamps(const SurveyedDirectory& directory, Stamps& stamps) {
  for (const SurveyedEntry& entry : directory.entries) {
    if (entry.directory) gather_stamps(*entry.directory, stamps);
    if (entry.has_content() && entry.stamp != Stamp{}) stamps.add(entry.stamp, entry.id);
  }
}

/// Some paths that were left out for one reason.
struct LeftOut {
  std::vector<std::string> first;
  std::size_t count = 0;
};

void gather_left_out(const SurveyedDirectory& directory, const std::string& prefix, const CaptureLimits& limits,
                     std::array<LeftOut, 3>& by_reason) {
  if (directory.left_out == 0) return;
  for (const SurveyedEntry& entry : directory.entries) {
    if (entry.directory) gather_left_out(*entry.directory, prefix + entry.node->name + '/', limits, by_reason);
    if (!entry.is_left_out()) continue;
    const std::size_t cap = entry.size > limits.one_file ? 0 : 1;
    LeftOut& paths = by_reason.at(entry.kind == EntryKind::too_large ? cap : 2);
    if (++paths.count <= most_named_as_left_out) paths.first.push_back(printable(prefix + entry.node->name));
  }
}

std::vector<std::string> left_out_notices(const SurveyedDirectory& top, const Root& root, const CaptureLimits& limits) {
  std::array<LeftOut, 3> by_reason;
  gather_left_out(top, root.name + ':', limits, by_reason);
  const std::array<std::string, 3> reasons{
      "over the cap of " + human_size(limits.one_file) + " for one file",
      "over the cap of " + human_size(limits.one_root) + " for a root's untracked files", "unreadable"};
  std::vector<std::string> notices;
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    const auto& [first, count] = by_reason.at(i);
    if (count == 0) continue;
    notices.push_back(
        fmt::format("Not covered by checkpoints, being {}: {}.", reasons.at(i), join_some(first, first.size(), count)));
  }
  return notices;
}

IncludedFiles included_files_of(const Scope& scope, const Root& root, const RootRepositories& repositories) {
  IncludedFiles included;
  included.read(root.path);
  for (const auto& [prefix, repository] : repositories.all()) {
    if (repository.work_tree != root.path && scope.owner(repository.work_tree) != nullptr) {
      included.read(repository.work_tree);
    }
  }
  return included;
}

}  // namespace

RootCapture capture_root(const CaptureSource& source, const Root& root, const FileTree& tree, const CaptureStore& store,
                         const RootCapture& earlier, bool contents_kept) {
  const Fd handle = try_open_canonical(root.path);
  if (!handle || !tree.top->listing->complete) {
    throw Error(ErrorKind::failed, "cannot read " + root.path.string(), "Check its permissions.");
  }
  RootRepositories repositories(source, tree, earlier.tracked);
  for (const auto& [prefix, repository] : repositories.all()) store.batch.adopt_packs(repository.common_dir);
  const IncludedFiles included = included_files_of(source.boundary.scope(), root, repositories);
  const Stamps stamps = earlier.top ? Stamps() : Stamps::load(store.stamps_directory, root.path);

  Survey survey{source, root, handle, store.objects, included, stamps, repositories};
  RootCapture capture{.shape = fmt::format("{} {}", source.limits.one_file, join(survey.inner_roots, "/")),
                      .inclusion = included.fingerprint() + repositories.fingerprint(),
                      .unstamped_cost = earlier.unstamped_cost};
  survey.trust = {earlier.top && contents_kept, capture.shape == earlier.shape, capture.inclusion == earlier.inclusion};
  survey.spare_tracked = earlier.spare_tracked;
  capture.top = survey.visit(tree.top, "", earlier.top);
  if (cost_of_all(survey) > source.limits.one_root && !repositories.all().empty() &&
      !(survey.spare_tracked && survey.trust.inclusion)) {
    survey.spare_tracked = true;
    survey.trust.shape = false;
    survey.unread.clear();
    survey.held_cost = 0;
    capture.top = survey.visit(tree.top, "", earlier.top);
  }
  keep_within_cap(survey);
  store_unread(survey, store.batch);

  capture.root = {root.name, root.path, store_directory(*capture.top, store.batch).hex(), repositories.heads()};
  capture.notices = left_out_notices(*capture.top, root, source.limits);
  capture.tracked = repositories.lists();
  capture.spare_tracked = survey.spare_tracked;
  if (!repositories.failure().empty()) {
    capture.inclusion = new_id('i');
    capture.notices.push_back(fmt::format("Not covered by checkpoints: any ignored files that git tracks in {} ({}).",
                                          root.name, printable(repositories.failure())));
  }

  for (const UnreadEntry& unread : survey.unread) capture.unstamped_cost += cost_of_opening + unread.entry->size;
  if (capture.unstamped_cost >= cost_worth_stamping) {
    Stamps current;
    gather_stamps(*capture.top, current);
    current.save(store.stamps_directory, root.path);
    capture.unstamped_cost = 0;
  }
  return capture;
}

}  // namespace banyan
