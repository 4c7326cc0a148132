#include "direction/leftovers.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/text.h"
#include "checkpoint/rebuildable.h"
#include "direction/carry/record.h"
#include "direction/ignored_files.h"
#include "direction/note_files.h"
#include "direction/refs/ref_files.h"
#include "index/ignore_settings.h"
#include "os/file_times.h"
#include "os/handles.h"

namespace banyan {
namespace {

bool same_content(const Fd& first, const Fd& second) {
  std::vector<char> ours(1 << 16);
  std::vector<char> theirs(ours.size());
  for (std::uint64_t offset = 0;; offset += ours.size()) {
    const std::size_t count = read_at(first, offset, ours);
    if (count != read_at(second, offset, theirs) || ours != theirs) return false;
    if (count < ours.size()) return true;
  }
}

/// LFS keeps all of a file, and so does not count.
bool names_a_filter(std::string_view attributes) {
  constexpr std::string_view attribute = "filter=";
  for (auto at = attributes.find(attribute); at != std::string_view::npos; at = attributes.find(attribute, at + 1)) {
    const std::string_view rest = attributes.substr(at + attribute.size());
    if (rest.substr(0, rest.find_first_of(" \t\r\n")) != "lfs") return true;
  }
  return false;
}

/// False only if no attribute gives any file a filter.
bool may_have_filters(const Worktree& tree, const WorkTreeFiles& files, const fs::path& view, const Caller& caller) {
  const auto inside = IgnoreSettings::read(caller, Repository{tree.path, view, view});
  std::vector<fs::path> sources =
      outer_attribute_files(tree, IgnoreSettings::read(caller, repository_at(tree.mainline)));
  sources.insert(sources.end(), {view / "info/attributes", tree.path / inside.attributes_file});
  for (const std::string& path : files.unindexed()) {
    if (is_attributes_file(path)) sources.push_back(tree.path / path);
  }
  for (const IndexEntry& entry : files.index()) {
    // Git reads a missing one from the index.
    if (is_attributes_file(entry.path) && !entry_exists(sources.emplace_back(tree.path / entry.path))) return true;
  }
  return std::ranges::any_of(sources, [](const fs::path& file) {
    const std::string text = read_git_file(file);
    return names_a_filter(text) || text.size() != try_followed_status(file).value_or(FileStatus()).size;
  });
}

void add_regular_files(const fs::path& work_tree, std::vector<std::string> paths, std::vector<std::string>& entries) {
  for (std::string& path : paths) {
    if (entry_type(work_tree / path) == fs::file_type::regular) entries.push_back(std::move(path));
  }
}

class LeftoverSearch {
 public:
  LeftoverSearch(const Direction& direction, const Worktree& tree, const std::vector<std::string>& setting)
      : direction_(direction), tree_(tree), top_(try_open_canonical(tree.path)), carried_(tree) {
    for (const Placement& place : direction.placements) {
      if (is_within(place.path, tree.path)) rules_.emplace(place.path, RebuildableFolders(place.path, setting));
    }
  }

  Leftovers find(const std::vector<std::string>& entries) && {
    std::set<fs::path> outermost;
    for (const std::string& entry : entries) {
      // Git lists the entries of a folder that ignores itself one by one.
      const fs::path path = normal_path(entry);
      const fs::path folder = path.parent_path();
      const bool whole = path.filename() == ".gitignore" && !folder.empty() && ignores_itself(folder) &&
                         is_rebuildable(tree_.path / folder);
      outermost.insert(whole ? folder : path);
    }
    fs::path last;
    for (const fs::path& path : outermost) {
      if (!is_within(path, last)) collect(last = path, false);
    }
    // What `.worktreeinclude` names belongs to the work, wherever it lies.
    for (std::string& path : included_among(found_.rebuildable, direction_, tree_, tree_.path)) {
      if (!is_held_elsewhere(path)) found_.kept.push_back(std::move(path));
    }
    std::ranges::sort(found_.kept);
    found_.kept.erase(std::ranges::unique(found_.kept).begin(), found_.kept.end());
    return std::move(found_);
  }

 private:
  /// A git directory is kept whole, since it is of no use in part.
  void collect(const fs::path& path, bool in_git_dir) {
    if (std::ranges::count(direction_.worktrees, tree_.path / path, &Worktree::path) > 0) return;
    const Fd entry = try_open_beneath(top_, path, OpenAs::handle);
    if (!entry) {
      if (!means_gone(errno)) found_.unreadable.push_back(path);
      return;
    }
    const FileType type = status_of(entry).type;
    if (type == FileType::directory) {
      collect_folder(path, in_git_dir || path.filename() == ".git");
    } else if (type != FileType::special && (in_git_dir || !is_held_elsewhere(path))) {
      found_.kept.push_back(path);
    }
  }

  void collect_folder(const fs::path& path, bool in_git_dir) {
    if (!in_git_dir && is_rebuildable(tree_.path / path)) return found_.rebuildable.push_back(path / "");
    const Fd folder = try_open_beneath(top_, path, OpenAs::directory);
    if (!folder) return found_.unreadable.push_back(path / "");
    const auto entries = list_entries(folder);
    if (in_git_dir && entries.empty()) found_.kept.push_back(path / "");
    for (const DirectoryEntry& inner : entries) collect(path / inner.name, in_git_dir);
  }

  bool ignores_itself(const fs::path& folder) const {
    const std::string rules = read_beneath(top_, folder / ".gitignore");
    return std::ranges::any_of(split(rules, '\n'), [](std::string_view line) { return trim(line) == "*"; });
  }

  bool is_rebuildable(const fs::path& folder) const {
    for (const auto& [root, rules] : std::views::reverse(rules_)) {
      if (is_within(folder, root)) return rules.includes(folder);
    }
    return looks_rebuildable(folder);
  }

  bool is_held_elsewhere(const std::string& path) const {
    if (carried_.is_as_carried(path)) return true;
    std::error_code error;
    if (fs::is_symlink(tree_.path / path, error)) {
      const fs::path target = fs::read_symlink(tree_.path / path, error);
      return target == tree_.mainline / path || target == fs::read_symlink(tree_.mainline / path, error);
    }
    if (const FileContent noted = read_noted_file(tree_.path, path); noted && !renoted(noted, "")) return true;
    const Fd ours = try_open_beneath(top_, path, OpenAs::input);
    const Fd theirs = try_open_beneath(try_open_canonical(tree_.mainline), path, OpenAs::input);
    return ours && theirs && status_of(ours).type == FileType::file && status_of(theirs).type == FileType::file &&
           same_content(ours, theirs);
  }

  const Direction& direction_;
  const Worktree& tree_;
  Fd top_;
  CarriedContents carried_;
  std::map<fs::path, RebuildableFolders> rules_;  // by root
  Leftovers found_;
};

}  // namespace

std::vector<std::string> overlooked_entries(const Git& git, const fs::path& work_tree, const std::stop_token& stop) {
  std::vector<std::string> entries = ignored_entries(git, stop);
  add_regular_files(work_tree, unwatched_files(git), entries);
  // LFS keeps all of a file.
  add_regular_files(work_tree, filtered_files(git, Filters::others), entries);
  return entries;
}

// What git neither has nor reports, so it does not matter whether the table has the ignore rules that git has.
std::vector<std::string> overlooked_entries(const Git& git, const Worktree& tree, const WorkTreeFiles& files,
                                            const RepositoryStatus& status, const fs::path& view,
                                            const Caller& caller) {
  std::set<std::string_view> untracked;
  for (const StatusEntry& entry : status.entries) {
    if (entry.unstaged == FileState::untracked) untracked.insert(entry.path);
  }
  std::vector<std::string> entries = files.unindexed();
  std::erase_if(entries, [&](const std::string& path) { return untracked.contains(path); });
  add_regular_files(tree.path, files.unwatched(), entries);
  if (may_have_filters(tree, files, view, caller))
    add_regular_files(tree.path, filtered_files(git, Filters::others), entries);
  return entries;
}

Leftovers find_leftovers(const std::vector<std::string>& entries, const Direction& direction, const Worktree& tree,
                         const std::vector<std::string>& setting) {
  return LeftoverSearch(direction, tree, setting).find(entries);
}

}  // namespace banyan
