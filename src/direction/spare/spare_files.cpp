#include "direction/spare/spare_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "direction/ignored_files.h"
#include "direction/merge/index_hold.h"
#include "direction/spare/spare.h"
#include "direction/worktree_git.h"
#include "git/head_file.h"
#include "git/hooks.h"
#include "index/ignore_settings.h"
#include "os/delete_tree.h"

namespace banyan {
namespace {

Git without_filters(Git git, const std::vector<GitConfigEntry>& config) {
  for (const auto& [key, value, driver] : config) {
    if (!key.starts_with("filter.")) continue;
    git = git.with_setting(
        fmt::format("filter.{}.{}={}", driver, key.substr(key.find('.') + 1), key == "filter.required" ? "false" : ""));
  }
  return git;
}

class SpareUpdater {
 public:
  SpareUpdater(Copier& copier, const SpareUpdate& update)
      : copier_(copier),
        update_(update),
        tree_(update.tree),
        repository_{tree_.path, tree_.git_dir, tree_.common_dir},
        stand_in_(spare_git_dir(copier.direction(), tree_)) {}

  Installations update() && {
    take_index();
    update_checkout();
    Installations installations =
        carry_installations(copier_, update_.ignored, [&](const std::vector<fs::path>& paths) {
          return files_ ? indexed_among(paths) : committed_among(update_.git, "HEAD", paths);
        });
    delete_strays(installations.entries);
    run_filters();
    return installations;
  }

 private:
  void read_files() { files_ = WorkTreeFiles::read(update_.tables, update_.policy, repository_); }

  /// The copy is newer than all the files, which spares git reading those of the checkout's last second again.
  void take_index() const {
    const Fd index = try_open_beneath(try_open_canonical(stand_in_), "index", OpenAs::input);
    if (!index) return;
    const Fd copy = try_create_file(open_canonical(tree_.git_dir), "index");
    if (!copy || !try_copy_content(index, copy)) throw system_error("copy git's index");
    set_mode(copy, status_of(index).mode);
  }

  IndexEntries attribute_entries() const {
    IndexEntries entries;
    std::ranges::copy_if(files_->index(), std::back_inserter(entries),
                         [](const IndexEntry& entry) { return is_attributes_file(entry.path); });
    return entries;
  }

  /// Checks out the few files that have changed since the spare was made. False if it takes more than that.
  bool follow_head() const try {
    const std::string made_at(trim(read_git_file(stand_in_ / "HEAD")));
    const auto head = head_from_files(repository_);
    if (!head || *head == made_at) return head.has_value();
    const Git git = without_filters(update_.git, update_.config)
                        .with_setting(std::string(unfiltered_setting))
                        .with_object_files(tree_.common_dir);
    const std::vector<TreeChange> changes = tree_changes(git, made_at, *head);
    if (changes.size() > most_paths_in_part || std::ranges::any_of(changes, is_attributes_file, &TreeChange::path))
      return false;
    IndexHold(tree_.git_dir).change_part(git, tree_.path, {}, changes, [&](const Git& held) {
      check_out_changes(held, changes);
    });
    return true;
  } catch (const Error& failure) {
    if (failure.kind() != ErrorKind::failed) throw;
    return false;
  }

  void update_checkout() {
    const auto check_out = [&] {
      check_out_commit(without_filters(update_.git, update_.config), "HEAD", update_.options);
      read_files();
    };
    const bool is_at_head = follow_head();
    read_files();
    if (files_) {
      if (is_at_head && files_->is_as_indexed()) return;
      const IndexEntries attributes = attribute_entries();
      check_out();
      // Git would leave the other files with the line ends and encodings of the old attributes.
      if (files_ &&
          std::ranges::equal(attributes, attribute_entries(), [](const IndexEntry& was, const IndexEntry& is) {
            return was.path == is.path && was.stages_same(is);
          }))
        return;
    }
    fs::remove(tree_.git_dir / "index");
    check_out();
  }

  std::set<fs::path> indexed_among(const std::vector<fs::path>& paths) const {
    std::set<fs::path> indexed{""};
    for (const fs::path& path : paths) {
      for (fs::path part = path; !part.empty(); part = part.parent_path()) {
        if (files_->has_indexed(part)) indexed.insert(part);
      }
    }
    return indexed;
  }

  void delete_strays(const std::vector<fs::path>& installed) const {
    std::set<fs::path> wanted;
    for (const fs::path& entry : installed) wanted.insert(tree_.path / entry);
    for (const Worktree& inner : copier_.direction().worktrees) {
      if (inner.path != tree_.path && is_within(inner.path, tree_.path)) wanted.insert(inner.path);
    }
    if (files_) {
      for (const std::string& path : files_->unindexed()) delete_unless(wanted, normal_path(tree_.path / path));
      return;
    }
    const std::string listing = update_.git.run({"ls-files", "-z", "--others", "--directory"}, update_.options);
    for (const std::string_view path : split(listing, '\0')) delete_unless(wanted, normal_path(tree_.path / path));
  }

  void delete_unless(const std::set<fs::path>& wanted, const fs::path& place) const {
    for (fs::path outer = place; outer != tree_.path; outer = outer.parent_path()) {
      if (wanted.contains(outer)) return;
    }
    if (const auto inner = wanted.lower_bound(place); inner != wanted.end() && is_within(*inner, place)) {
      for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(place), {})) delete_unless(wanted, part);
      return;
    }
    delete_tree(place);
    std::error_code not_empty;
    for (fs::path outer = place.parent_path(); fs::remove(outer, not_empty);) outer = outer.parent_path();
  }

  /// The dependencies are there by now, as a filter may need. LFS files are filled later, as in any direction.
  void run_filters() const {
    const bool has_filter = std::ranges::any_of(update_.config, [](const GitConfigEntry& entry) {
      return entry.key.starts_with("filter.") && entry.subsection != "lfs";
    });
    if (!has_filter) return;
    const std::vector<std::string> filtered = filtered_files(update_.git, Filters::others);
    bool deleted = false;
    for (const std::string& path : filtered) {
      if (!files_ || files_->has_indexed(path)) deleted |= fs::remove(tree_.path / path);
    }
    if (deleted) check_out_commit(update_.git, "HEAD", update_.options);
  }

  Copier& copier_;
  const SpareUpdate& update_;
  const Worktree& tree_;
  Repository repository_;
  fs::path stand_in_;
  std::optional<WorkTreeFiles> files_;
};

}  // namespace

void fill_spare_worktree(const Direction& planned, const Worktree& planned_tree, const SandboxPolicy& policy,
                         const std::stop_token& stop) {
  const auto mainline = repository_at(planned_tree.mainline);
  if (!mainline) throw Error(ErrorKind::not_found, planned_tree.name + " is no longer a repository");
  Worktree tree = planned_tree;
  tree.git_dir = private_directory(spare_git_dir(planned, tree));
  fs::create_directories(tree.path);
  // With these the file table finds the ignore rules that the direction will have, and so stays valid.
  replace_file(tree.git_dir / "commondir", tree.common_dir.string() + '\n');
  replace_file(tree.git_dir / "HEAD", tree.base_commit + '\n');
  link_to_git_dir(tree, policy.caller.umask);

  // The mainline's git directory, read-only, has the sparse patterns and the settings that a new worktree would get.
  const Git git =
      without_filters(filling_git(policy, tree, tree.path), IgnoreSettings::read(policy.caller, mainline).entries)
          .with_setting("core.splitIndex=false")
          .with({{"GIT_DIR", mainline->git_dir},
                 {"GIT_WORK_TREE", tree.path},
                 {"GIT_INDEX_FILE", tree.git_dir / "index"}});
  check_out_commit(git, tree.base_commit, {.timeout = std::chrono::hours(24), .stop = stop});
  Copier copier(planned, tree.mainline, stop);
  carry_installations(copier, ignored_entries_to_copy(inspecting_git(policy, tree), stop),
                      std::bind_front(committed_among, git, tree.base_commit));
}

Installations update_spare_worktree(Copier& copier, const SpareUpdate& update) {
  return SpareUpdater(copier, update).update();
}

}  // namespace banyan
