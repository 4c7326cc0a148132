#include "sandbox/direction_layout.h"

#include <algorithm>

#include "sandbox/mount_table.h"

namespace banyan {
namespace {

void add_stand_in_links(MountTable& table, const DirectionLayout& layout, const fs::path& directory) {
  if (std::ranges::find(layout.views, directory, &GitView::work_tree) != layout.views.end()) return;
  for (const fs::path& link : entries_of_type(directory, fs::file_type::symlink)) table.resolve(link);
  for (const fs::path& inner : entries_of_type(directory, fs::file_type::directory)) {
    add_stand_in_links(table, layout, inner);
  }
}

/// Every name is mounted even if there is nothing to show, so that no process can make a link of a mount point.
void add_shared_part(MountTable& table, const GitView& view, const char* name, MountKind kind) {
  const fs::path path = view.common_dir / name;
  std::error_code error;
  if (entry_type(view.private_dir / name) != fs::file_type::directory) fs::remove(view.private_dir / name, error);
  if (!view.writable) fs::create_directory(view.private_dir / name, error);
  // A link is not followed, since a session on the mainline could have made it.
  if (kind == MountKind::sealed || entry_type(path) != fs::file_type::directory) {
    return table.add({MountKind::sealed, path});
  }
  table.add({kind, path, path});
}

/// A partial clone fetches what it lacks as packs.
bool is_partial_clone(const fs::path& packs) {
  std::error_code error;
  return std::ranges::any_of(fs::directory_iterator(packs, error),
                             [](const fs::directory_entry& entry) { return entry.path().extension() == ".promisor"; });
}

void add_view(MountTable& table, const GitView& view, bool private_git) {
  table.protect(view.work_tree / ".git");
  if (view.private_dir.empty()) return table.add({MountKind::read, view.common_dir, view.common_dir, true});
  const MountKind access = view.writable ? MountKind::write : MountKind::read;
  table.add({access, view.common_dir, private_git ? view.private_dir : view.common_dir, true});
  if (!private_git) return;
  for (const char* name : {"objects", "lfs"}) add_shared_part(table, view, name, access);
  for (const char* name : {"hooks", "info", "modules"}) add_shared_part(table, view, name, MountKind::read);
  add_shared_part(table, view, "worktrees", MountKind::sealed);
  table.protect(view.common_dir / "objects/info");
  if (!is_partial_clone(view.common_dir / "objects/pack")) table.protect(view.common_dir / "objects/pack");

  table.add({access, view.git_dir, view.git_dir});
  // Git outside the sandbox reads these.
  for (const char* name : {"commondir", "gitdir", "config.worktree", "locked"}) table.protect(view.git_dir / name);
}

}  // namespace

void add_direction(MountTable& table, const DirectionLayout& layout, const fs::path& home, bool private_git) {
  if (layout.directory.empty()) return;
  // Sealed, so that a write there fails instead of vanishing.
  if (!table.shows(layout.directory) || table.covering(layout.directory)->path != layout.directory) {
    table.add({MountKind::sealed, layout.directory, {}, true});
  }
  add_stand_in_links(table, layout, layout.directory);
  for (const GitView& view : layout.views) {
    if (!is_within(home, view.mainline)) table.add({MountKind::sealed, view.mainline, {}, true});
  }
  for (const GitView& view : layout.views) {
    std::error_code gone;
    if (fs::canonical(view.git_dir, gone) == view.git_dir && !gone) add_view(table, view, private_git);
  }
}

}  // namespace banyan
