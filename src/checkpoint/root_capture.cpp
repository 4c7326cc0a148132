#include "checkpoint/root_capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "base/ids.h"
#include "base/parallel.h"
#include "base/text.h"
#include "checkpoint/left_out.h"
#include "git/packs.h"
#include "os/memory.h"

namespace banyan {
namespace {

constexpr std::uint64_t cost_of_opening = 16'000;  // in bytes that could be hashed meanwhile
constexpr std::uint64_t cost_worth_stamping = 8'000'000;

SurveyCost cost_of_all(const Survey& survey) {
  SurveyCost cost = survey.held_cost;
  for (const UnreadEntry& unread : survey.unread) cost += unread.entry->cost();
  return cost;
}

/// Files that were held come first, so that a flood of new ones does not push the user's work out. Small ones do too,
/// and may overdraw the budget a little: data that fills it must not cost a settings file its place.
void keep_within_budget(Survey& survey) {
  const std::uint64_t budget = survey.source.limits.one_root;
  if (const SurveyCost all = cost_of_all(survey); std::max(all.work, all.ignored) <= budget) return;
  std::ranges::stable_sort(survey.unread, {},
                           [](const UnreadEntry& unread) { return std::pair(!unread.was_held, unread.entry->size); });
  SurveyCost cost = survey.held_cost;
  for (const UnreadEntry& unread : survey.unread) {
    SurveyedEntry& entry = *unread.entry;
    const std::uint64_t allowed = entry.size < budget / 1000 ? budget + (budget / 10) : budget;
    if (entry.counts && (entry.ignored ? cost.ignored : cost.work) + entry.size > allowed) {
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

std::optional<ObjectId> store_content(const Survey& survey, const std::string& path, const Fd& file, std::uint64_t size,
                                      ObjectBatch& batch) {
  if (survey.rules == nullptr && path.ends_with(".pack")) {
    const fs::path pack = survey.top / path;
    const fs::path repository = pack.parent_path().parent_path().parent_path();
    const auto linkable = linkable_packs(repository);
    if (std::ranges::find(linkable, pack, &PackFile::path) != linkable.end())
      return batch.add_pack(file, size, repository);
  }
  return batch.add_file(file, size);
}

void store_file(SurveyedEntry& entry, const Survey& survey, const std::string& path, ObjectBatch& batch) {
  const Fd file = try_open_beneath(survey.top_handle, path, OpenAs::input);
  entry.kind = !file && errno == ENOENT ? EntryKind::absent : EntryKind::unreadable;
  // A file that is being written gets a few chances to hold still.
  for (int attempt = 0; file && attempt < 3; ++attempt) {
    const FileStatus status = status_of(file);
    if (status.type != FileType::file) return;
    if (entry.counts && status.size > survey.source.limits.one_file) {
      entry.leave_out_as_too_large(status);
      return;
    }
    const bool settled = has_settled(status);
    const auto id = store_content(survey, path, file, status.size, batch);
    if (!id) continue;
    entry.kind = EntryKind::file;
    entry.mode = status.mode;
    entry.size = status.size;
    entry.id = *id;
    const Stamp stamp = survey.stamp_for(path, status);
    const bool held_still = stamp == survey.stamp_for(path, status_of(file));
    if (held_still && settled) entry.stamp = stamp;
    // A large one that never rests, as a busy log does not, would only be read three times over.
    if (held_still || status.size > cost_worth_stamping) return;
  }
}

void store_unread(const Survey& survey, ObjectBatch& batch) {
  constexpr std::size_t run = 16;  // neighbours mostly lie together in a pack too
  constexpr std::size_t many_files = 1000;
  std::optional<ReusedPages> pages;
  if (survey.unread.size() > many_files) pages.emplace();
  in_parallel((survey.unread.size() + run - 1) / run, [&](const NextJob& next) {
    while (const auto job = next()) {
      for (std::size_t i = *job * run; i < std::min((*job + 1) * run, survey.unread.size()); ++i) {
        const UnreadEntry& unread = survey.unread[i];
        unread.entry->stamp = {};
        if (unread.entry->kind == EntryKind::link) {
          store_link(*unread.entry, survey.top_handle, unread.path, batch);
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
    if (entry.kind == EntryKind::directory) {
      entry.id = store_directory(*entry.directory, batch);
      directory.cost += entry.directory->cost;
      directory.left_out += entry.directory->left_out;
      std::ranges::copy(entry.directory->repositories, std::back_inserter(directory.repositories));
      directory.asked_git |= entry.directory->asked_git;
      directory.provisional |= entry.directory->provisional;
    }
    if (entry.has_content()) directory.cost += entry.cost();
    if (entry.is_left_out()) ++directory.left_out;
    directory.provisional |= entry.is_left_out() || entry.kind == EntryKind::absent;
    if (entry.kind != EntryKind::absent)
      stored.push_back({entry.node->name, entry.kind, entry.mode, entry.size, entry.id, entry.ignored});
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

/// Stores what the survey found, and returns the id of its tree.
std::string store_survey(Survey& survey, const CaptureStore& store, const fs::path& stamps_key, RootCapture& capture) {
  keep_within_budget(survey);
  store_unread(survey, store.batch);
  const ObjectId tree = store_directory(*capture.top, store.batch);
  for (const UnreadEntry& unread : survey.unread) capture.unstamped_cost += cost_of_opening + unread.entry->size;
  if (capture.unstamped_cost >= cost_worth_stamping && survey.source.insisted.empty()) {
    Stamps current;
    gather_stamps(*capture.top, current);
    current.save(store.stamps_directory, stamps_key);
    capture.unstamped_cost = 0;
  }
  return tree.hex();
}

std::string shape_of(const CaptureSource& source, const std::vector<std::string>& inner_roots) {
  if (!source.insisted.empty()) return new_id('i');
  return fmt::format("{} {} {} {}", source.limits.one_file, source.limits.one_root, join(source.rebuildable, "\n"),
                     join(inner_roots, "/"));
}

/// A bare repository may hold its work trees.
bool is_unlisted_in_git(const Boundary& /*boundary*/, const fs::path& directory) {
  return entry_exists(directory / ".git");
}

}  // namespace

RootCapture capture_root(const CaptureSource& source, const Root& root, const FileTree& tree, const CaptureStore& store,
                         const RootCapture& earlier, bool contents_kept) {
  const Fd handle = try_open_canonical(root.path);
  if (!handle || !tree.top->listing->complete) {
    throw Error(ErrorKind::failed, "cannot read " + root.path.string(), "Check its permissions.");
  }
  const Scope& scope = source.boundary.scope();
  RootRepositories found(source, tree, earlier.tracked);
  IncludedFiles included = included_files_of(scope, root, found);
  RootRules rules{std::move(found), std::move(included), RebuildableFolders(root.path, source.rebuildable),
                  inner_root_prefixes(scope, root)};
  const RootRepositories& repositories = rules.repositories;
  for (const auto& [prefix, repository] : repositories.all()) store.batch.adopt_packs(repository.common_dir);
  const Stamps stamps = earlier.top ? Stamps() : Stamps::load(store.stamps_directory, root.path);
  Survey survey{source, root.path, handle, store.objects, store.tables, stamps, &rules};

  RootCapture capture;
  capture.shape = shape_of(source, rules.inner_roots);
  capture.inclusion = rules.included.fingerprint() + repositories.fingerprint();
  capture.unstamped_cost = earlier.unstamped_cost;
  survey.trust = {earlier.top && contents_kept, capture.shape == earlier.shape, capture.inclusion == earlier.inclusion};
  survey.spare_tracked = earlier.spare_tracked;
  capture.top = survey.visit(tree.top, "", SurveyArea::work, earlier.top);
  if (cost_of_all(survey).work > source.limits.one_root && !repositories.all().empty() &&
      !(survey.spare_tracked && survey.trust.inclusion)) {
    survey.spare_tracked = true;
    survey.trust.shape = false;
    survey.unread.clear();
    survey.held_cost = {};
    capture.top = survey.visit(tree.top, "", SurveyArea::work, earlier.top);
  }

  std::string stored = store_survey(survey, store, root.path, capture);
  capture.root = {root.name, root.path, std::move(stored), repositories.heads()};
  capture.unheld = left_out_paths(*capture.top, root.path);
  capture.notices = left_out_notices(*capture.top, root.name + ':', source.limits);
  capture.tracked = repositories.lists();
  capture.spare_tracked = survey.spare_tracked;
  return capture;
}

std::optional<RootCapture> capture_git_directory(const CaptureSource& source, const fs::path& directory,
                                                 const CaptureStore& store, const RootCapture& earlier,
                                                 bool contents_kept) {
  const fs::path stamps_key = directory / ".git";  // a root may be a git directory too
  const Stamps stamps = earlier.top ? Stamps() : Stamps::load(store.stamps_directory, stamps_key);
  RootCapture capture = earlier;
  capture.shape = shape_of(source, {});
  SurveyTrust trust{earlier.top && contents_kept, capture.shape == earlier.shape, true};
  // Git moves objects and refs into packs, so where a file went before it was read, a new one has them.
  for (int attempt = 0; attempt < 5; ++attempt) {
    const Fd handle = try_open_canonical(directory);
    if (!handle) return std::nullopt;
    const NodePtr top = store.tables.of_all_files(source.boundary, directory, is_unlisted_in_git).top;
    Survey survey{source, directory, handle, store.objects, store.tables, stamps, nullptr, trust};
    capture.top = survey.visit(top, "", SurveyArea::git, capture.top);
    capture.root.tree = store_survey(survey, store, stamps_key, capture);
    trust = {true, true, true};
    if (std::ranges::none_of(survey.unread,
                             [](const UnreadEntry& file) { return file.entry->kind == EntryKind::absent; }))
      break;
  }
  capture.root.path = directory;
  capture.notices = left_out_notices(*capture.top, source.boundary.scope().label(directory) + '/', source.limits);
  return capture;
}

}  // namespace banyan
