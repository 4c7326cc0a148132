#include "direction/merge/checkout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "direction/note_files.h"
#include "git/config.h"
#include "git/head_file.h"
#include "git/hooks.h"
#include "git/repository.h"
#include "index/ignore_settings.h"

namespace banyan {
namespace {

/// None, which means all, if they are many: git compares each with every file.
std::vector<std::string> as_pathspec(std::vector<std::string> paths) {
  constexpr std::size_t most_paths = 100;
  if (paths.size() > most_paths) paths.clear();
  return paths;
}

std::vector<std::string> paths_tracked_before(std::vector<TreeChange> changes) {
  std::erase_if(changes, [](const TreeChange& change) { return !change.before.exists(); });
  return paths_of(changes);
}

}  // namespace

const IndexImage& Checkout::index() const {
  if (index_) return *index_;
  const auto repository = repository_at(directory_);
  if (!repository) throw Error(ErrorKind::not_found, directory_.string() + " is no longer a repository");
  return index_.emplace(IndexImage::read(git_dir_, object_id_size(*repository)));
}

fs::file_type Checkout::type_at(const std::string& path) const {
  std::error_code missing;
  return file_above(path).empty() ? fs::symlink_status(directory_ / path, missing).type() : fs::file_type::not_found;
}

/// The file or link that stands where the path needs a directory; empty if none does.
std::string Checkout::file_above(const std::string& path) const {
  for (const std::string& folder : folders_above(path)) {
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(directory_ / folder, missing);
    if (!fs::is_directory(status)) return fs::exists(status) ? folder : std::string();
  }
  return {};
}

bool Checkout::keeps_note(const TreeChange& change) const {
  return read_noted_file(directory_, change.path).has_value();
}

bool Checkout::differs_only_in_note(const std::string& content, const GitEntry& entry, const std::string& path) const {
  const FileContent own = renoted(content, note_in(content_of(git_, entry)));
  return own ? git_line(git_, {"hash-object", "--stdin", "--path=" + path}, *own) == entry.id : !entry.exists();
}

bool Checkout::only_note_is_edited(const TreeChange& change) const {
  const FileContent content = read_noted_file(directory_, change.path);
  if (!content || !differs_only_in_note(*content, change.before, change.path)) return false;
  const ProcessResult staged = git_.try_run({"cat-file", "blob", ":0:" + change.path});
  return staged.status != 0 ? !change.before.exists() : differs_only_in_note(staged.out, change.before, change.path);
}

/// False if git must be asked.
bool Checkout::is_plainly_untouched(const std::vector<TreeChange>& changes) const {
  const IndexEntries part = index().part_for(paths_of(changes));
  const auto first_from = [&](const std::string& path) {
    return std::ranges::lower_bound(part, path, {}, &IndexEntry::path);
  };
  const auto entry_at = [&](const std::string& path) {
    const auto found = first_from(path);
    return found != part.end() && found->path == path ? &*found : nullptr;
  };
  const Fd top = try_open_canonical(directory_);
  return top && index().has_parts() && std::ranges::all_of(changes, [&](const TreeChange& change) {
           const std::string& path = change.path;
           if (std::ranges::any_of(folders_above(path), entry_at)) return false;
           const auto inner = first_from(path + '/');
           if (inner != part.end() && inner->path.starts_with(path + '/')) return false;
           const IndexEntry* entry = entry_at(path);
           const Fd file = try_open_beneath(top, path, OpenAs::handle);
           if (!file) return errno == ENOENT && entry == nullptr && !change.before.exists();
           const FileStatus status = status_of(file);
           return entry != nullptr && entry->flags == 0 && change.before.is_file() && entry->has_seen(status) &&
                  git_entry_of(*entry, change.id_size()) == change.before && status.modified_ns < index().modified_ns();
         });
}

RepositoryStatus Checkout::status_around(const std::vector<TreeChange>& changes) const {
  constexpr std::string_view on_branch = "ref: refs/heads/";
  const auto repository = repository_at(directory_);
  const std::string head(trim(read_git_file(git_dir_ / "HEAD")));
  const auto commit = repository && head.starts_with(on_branch) ? head_from_files(*repository) : std::nullopt;
  if (commit && is_plainly_untouched(changes)) return {.branch = head.substr(on_branch.size()), .head = *commit};

  std::vector<std::string> paths;
  for (const TreeChange& change : changes) {
    const std::string above = file_above(change.path);
    paths.push_back(above.empty() ? change.path : above);
  }
  return read_status(git_, as_pathspec(std::move(paths)), {}, StatusPart::uncounted);
}

std::vector<std::string> Checkout::overlapping_edits(const std::vector<TreeChange>& changes,
                                                     const RepositoryStatus& status) const {
  std::map<std::string, const TreeChange*, std::less<>> changed;
  for (const TreeChange& change : changes) changed[change.path] = &change;
  const auto overlaps = [&](const std::string& path, const StatusEntry& entry) {
    if (const auto same = changed.find(path); same != changed.end()) {
      const TreeChange& change = *same->second;
      const bool inside_submodule =
          change.before.is_submodule() && change.after.is_submodule() && entry.staged == FileState::unchanged;
      return !inside_submodule && !only_note_is_edited(change);
    }
    const auto beneath = changed.lower_bound(path + '/');
    if (beneath != changed.end() && beneath->first.starts_with(path + '/')) return true;
    return std::ranges::any_of(folders_above(path),
                               [&](const std::string& folder) { return changed.contains(folder); });
  };
  std::set<std::string> edits;
  for (const StatusEntry& entry : status.entries) {
    for (const std::string& path : {entry.path, entry.original_path}) {
      if (!path.empty() && overlaps(path, entry)) edits.insert(path);
    }
  }
  std::ranges::move(unwatched_edits(changes), std::inserter(edits, edits.end()));
  return {edits.begin(), edits.end()};
}

std::vector<std::string> Checkout::unwatched_edits(std::vector<TreeChange> changes) const {
  const std::vector<std::string> tracked = paths_tracked_before(changes);
  if (tracked.empty()) return {};
  std::set<std::string> unwatched;
  for (IndexEntry& entry : index().part_for(tracked)) {
    if (entry.is_unwatched()) unwatched.insert(std::move(entry.path));
  }
  std::erase_if(changes, [&](const TreeChange& change) {
    // A sparse index has one entry for a whole folder.
    const auto stands_for_all = [&](const std::string& folder) { return unwatched.contains(folder + '/'); };
    return !unwatched.contains(change.path) && std::ranges::none_of(folders_above(change.path), stands_for_all);
  });
  const std::vector<Found> found = examine(changes);
  std::vector<std::string> edits;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    if (found[at] != Found::nothing && found[at] != Found::before) edits.push_back(changes[at].path);
  }
  return edits;
}

std::vector<std::string> Checkout::files_in_the_way(const std::vector<TreeChange>& changes) const {
  std::set<std::string> tracked;
  for (const TreeChange& change : changes) {
    if (change.before.exists()) tracked.insert(change.path);
  }
  std::set<std::string> found;
  const auto note = [&](const std::string& path) {
    if (!path.empty() && !tracked.contains(path)) found.insert(path);
  };
  for (const TreeChange& change : changes) {
    if (!change.after.exists()) continue;
    note(file_above(change.path));
    const fs::file_type type = type_at(change.path);
    if (type == fs::file_type::directory && !change.after.is_submodule()) {
      for (const auto& entry : fs::recursive_directory_iterator(directory_ / change.path)) {
        if (entry.is_symlink() || !entry.is_directory()) note(entry.path().lexically_relative(directory_));
      }
    } else if (type != fs::file_type::directory && type != fs::file_type::not_found && !change.before.exists() &&
               !only_note_is_edited(change)) {
      note(change.path);
    }
  }
  return {found.begin(), found.end()};
}

/// Git would take a file that was only touched for an edit.
void Checkout::refresh_index(const std::vector<TreeChange>& changes) const {
  const std::vector<std::string> tracked = paths_tracked_before(changes);
  if (tracked.empty()) return;
  std::vector<std::string> only_those = as_pathspec(tracked);
  if (!only_those.empty()) {
    only_those.insert(only_those.begin(), {"add", "--refresh", "--"});
    if (git_.try_run(only_those).status == 0) return;
  }
  git_.try_run({"update-index", "-q", "--refresh"});
}

bool Checkout::may_be_filtered(const std::vector<TreeChange>& changes) const {
  const std::vector<std::string> paths = paths_of(changes);
  if (std::ranges::any_of(paths, [](const std::string& path) { return path.ends_with(".gitattributes"); })) return true;
  const auto repository = repository_at(directory_);
  if (!repository) return true;
  std::set<fs::path> files{"/etc/gitattributes", repository->common_dir / "info/attributes",
                           directory_ / ".gitattributes",
                           directory_ / IgnoreSettings::read(side_.boundary.caller(), repository).attributes_file};
  for (const std::string& path : paths) {
    for (const std::string& folder : folders_above(path)) files.insert(directory_ / folder / ".gitattributes");
  }
  const auto names_filter = [](const fs::path& file) {
    return read_git_file(file).find("filter") != std::string::npos;
  };
  if (std::ranges::none_of(files, names_filter)) return false;
  const ProcessResult found = git_.try_run({"check-attr", "-z", "--stdin", "filter"}, {.input = nul_separated(paths)});
  return found.status != 0 || std::cmp_less(std::ranges::count(split(found.out, '\0'), "unspecified"), paths.size());
}

/// Git would take a note for an edit, so it is told that those files have arrived already.
std::string Checkout::read_tree_start(const std::string& from, const std::vector<TreeChange>& noted) const {
  return noted.empty() ? from : StoredTrees(git_).with(tree_of(git_, from), entries_after(noted));
}

void Checkout::advance(const std::string& from, const std::string& to, const std::vector<TreeChange>& changes) const {
  if (changes.empty()) return;
  std::vector<TreeChange> noted;
  std::vector<TreeChange> plain;
  for (const TreeChange& change : changes) (keeps_note(change) ? noted : plain).push_back(change);
  refresh_index(changes);
  const Git git = may_be_filtered(changes) ? git_ : git_.with_setting(std::string(unfiltered_setting));
  if (changes.size() <= most_paths_in_part) {
    check_out_changes(git, plain);
  } else {
    git.run({"read-tree", "--no-recurse-submodules", "-m", "-u", read_tree_start(from, noted), to});
  }
  force(noted, ForeignFiles::copy_and_replace);
  // Git only warns of a file that it cannot delete.
  for (const TreeChange& change : changes) {
    const fs::file_type type = change.after.exists() ? fs::file_type::not_found : type_at(change.path);
    if (type == fs::file_type::not_found || type == fs::file_type::directory || keeps_note(change)) continue;
    throw Error(ErrorKind::failed, "git cannot delete " + (directory_ / change.path).string());
  }
  follow_submodules(changes);
}

/// A submodule left at its old commit would look like an edit that reverses the merge.
void Checkout::follow_submodules(const std::vector<TreeChange>& changes) const {
  for (const TreeChange& change : changes) {
    if (!change.after.is_submodule()) continue;
    const fs::path path = directory_ / change.path;
    if (type_at(change.path) == fs::file_type::directory && repository_at(path)) {
      const Git git = side_.git(path);
      const auto head = git.head_commit();
      if (head == change.after.id) continue;
      if (head == change.before.id &&
          git.try_run({"checkout", "--quiet", "--no-overwrite-ignore", "--detach", change.after.id}).status == 0) {
        continue;
      }
    } else if (change.before.is_submodule()) {
      continue;
    }
    host_.notice(
        fmt::format("The submodule {} is not at the commit that is recorded for it. Run `git submodule update "
                    "--init` in {}.",
                    change.path, directory_.string()));
  }
}

}  // namespace banyan
